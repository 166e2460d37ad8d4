from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import Http404
from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_TEXT_LENGTH
from aggregation.text import clean_text
from verdicts.http import origin
from verdicts.models import Case, Project, User
from verdicts.usecases.operating.deleting import explained
from verdicts.usecases.people.access import Action, open_project
from verdicts.usecases.review.blindness import Sight

_Row = TypeVar("_Row", bound=Model)


class TextField(serializers.CharField):
    """Text as in a case: what cannot be stored is replaced, not refused."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TEXT_LENGTH, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return clean_text(super().to_internal_value(data))


def found(rows: QuerySet[_Row], absent: str) -> _Row:
    if (row := rows.first()) is None:
        raise Http404(absent)
    return row


def address(context: Mapping[str, Any], route: str, *arguments: object) -> str:
    """The absolute URL of a route under the project."""
    return f"{context['origin']}{reverse(route, args=[context['project'].slug, *arguments])}"


class DeskView(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def body(self) -> Any:
        if self.request.stream is None:
            raise InvalidInput.at("", "the request has no body; send JSON")
        return self.request.data

    def parameters(
        self, shape: type[serializers.Serializer[Any]], also: Iterable[str] = ()
    ) -> dict[str, Any]:
        """The query's parameters. Unknown ones are ignored, but not one that looks like a slip for a known one."""
        known = [*shape().fields, *also]
        for name in (name for name in self.request.query_params.keys() - known if "." not in name):
            if meant := get_close_matches(name, known, n=1, cutoff=0.8):
                raise InvalidInput.at(clean_text(name), f"is not a parameter; did you mean '{meant[0]}'?")
        return self.checked(shape, self.request.query_params)

    def link_from(self, cursor: int) -> str:
        return replace_query_param(origin(self.request) + self.request.get_full_path(), "cursor", cursor)

    def checked(self, shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
        serializer = shape(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class ProjectView(DeskView):
    """A route under a project. `needs` gives the action that each method needs."""

    needs: dict[str, Action]
    project: Project
    opened: Case | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        action = self.needs.get(request.method or "") or next(iter(self.needs.values()))
        self.project, self.may = open_project(slug=kwargs["slug"], user=self.user, action=action)

    def handle_exception(self, exc: Exception) -> Response:
        return super().handle_exception(explained(exc, self.opened))

    def case(self, pk: int) -> Case:
        for case in self.project.cases.filter(pk=pk):
            self.opened = case
            return case
        raise Http404("There is no such case. To find one by the id that you gave it, use cases/?id=ID.")

    @property
    def context(self) -> dict[str, Any]:
        return {"project": self.project, "sight": Sight(self.user), "origin": origin(self.request)}
