from typing import Any, cast

from django.conf import settings
from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_TEXT_LENGTH
from aggregation.text import clean_text
from verdicts.models import Case, Project, User
from verdicts.usecases.access import Action, open_project


def origin(request: Request) -> str:
    """Where clients reach the desk. Behind a proxy, the request itself may not tell."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


class TextField(serializers.CharField):
    """Text as in a case: what cannot be stored is replaced, not refused."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_TEXT_LENGTH, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return clean_text(super().to_internal_value(data))


class DeskView(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def body(self) -> Any:
        if self.request.stream is None:
            raise InvalidInput.at("", "the request has no body; send JSON")
        return self.request.data

    def checked(self, shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
        serializer = shape(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class ProjectView(DeskView):
    """A route under a project. `needs` gives the action that each method needs."""

    needs: dict[str, Action]
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        action = self.needs.get(request.method or "") or next(iter(self.needs.values()))
        self.project, self.may = open_project(slug=kwargs["slug"], user=self.user, action=action)

    def case(self, pk: int) -> Case:
        if case := self.project.cases.filter(pk=pk).first():
            return case
        raise Http404("There is no such case. To find one by the id that you gave it, use cases/?id=ID.")

    @property
    def context(self) -> dict[str, Any]:
        return {"project": self.project, "origin": origin(self.request)}
