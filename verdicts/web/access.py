"""The one way into a project's pages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeAlias, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from verdicts.models import Case, Project, User
from verdicts.usecases.operating.deleting import explained
from verdicts.usecases.people.access import Action, open_project
from verdicts.usecases.review.blindness import Sight

View: TypeAlias = Callable[..., HttpResponseBase]


def person(request: HttpRequest) -> User:
    """Whoever is signed in. The middleware has already turned everyone else away."""
    return cast(User, request.user)


@dataclass
class Visit:
    """A member's request for a page of a project."""

    request: HttpRequest
    project: Project
    actions: frozenset[Action]
    opened: Case | None = None

    @property
    def user(self) -> User:
        return person(self.request)

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.user)

    def case(self, pk: int) -> Case:
        self.opened = get_object_or_404(self.project.cases.defer("search_text"), pk=pk)
        return self.opened

    def render(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        """A case in the context reaches the template as the visitor may see it."""
        seen = {name: self.sight.shown(each) for name, each in context.items() if isinstance(each, Case)}
        shared = {"project": self.project, "may": self.actions}
        return render(self.request, template, shared | context | seen, status=status)


def in_project(action: Action) -> Callable[[View], View]:
    """Calls the view with a `Visit` in place of the request and the slug."""

    def decorate(view: View) -> View:
        @wraps(view)
        def opened(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            project, actions = open_project(slug=slug, user=person(request), action=action)
            visit = Visit(request, project, actions)
            try:
                return view(visit, **arguments)
            except Exception as error:
                if (cause := explained(error, visit.opened)) is error:
                    raise
                raise cause from None

        return opened

    return decorate
