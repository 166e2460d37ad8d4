"""The one way into a project's pages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeAlias, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from verdicts.models import Project, User
from verdicts.usecases.access import Action, open_project

View: TypeAlias = Callable[..., HttpResponseBase]


def person(request: HttpRequest) -> User:
    """Whoever is signed in. The middleware has already turned everyone else away."""
    return cast(User, request.user)


@dataclass(frozen=True)
class Visit:
    """A member's request for a page of a project."""

    request: HttpRequest
    project: Project
    actions: frozenset[Action]

    def render(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        shared = {"project": self.project, "may": self.actions}
        return render(self.request, template, shared | context, status=status)


def in_project(action: Action) -> Callable[[View], View]:
    """Calls the view with a `Visit` in place of the request and the slug."""

    def decorate(view: View) -> View:
        @wraps(view)
        def opened(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            project, actions = open_project(slug=slug, user=person(request), action=action)
            return view(Visit(request, project, actions), **arguments)

        return opened

    return decorate
