"""Who may do what. Every page and route reaches a project through `open_project`."""

from enum import StrEnum

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from verdicts.models import Membership, Project, Role, User


class Action(StrEnum):
    READ = "read"
    INGEST = "ingest"
    REVIEW = "review"
    MANAGE = "manage"


ACTIONS: dict[str, frozenset[Action]] = {
    Role.INGEST: frozenset({Action.INGEST}),
    Role.VIEWER: frozenset({Action.READ}),
    Role.ANALYST: frozenset({Action.READ, Action.INGEST, Action.REVIEW}),
    Role.LEAD: frozenset(Action),
}


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(memberships__user=user)


def role_in(project: Project, user: User) -> str | None:
    if user.is_superuser:
        return Role.LEAD
    return Membership.objects.filter(project=project, user=user).values_list("role", flat=True).first()


def may(user: User, action: Action, project: Project) -> bool:
    return action in ACTIONS.get(role_in(project, user) or "", ())


def open_project(*, slug: str, user: User, action: Action) -> tuple[Project, frozenset[Action]]:
    """The project, and all that the user may do in it. To an outsider it looks like one that does not exist."""
    project = next(iter(Project.objects.filter(slug=slug).order_by()), None)
    if project is None or (role := role_in(project, user)) is None:
        raise Http404(f"There is no project '{slug}' that you are a member of.")
    if action not in ACTIONS[role]:
        able = " or ".join(name for name, actions in ACTIONS.items() if action in actions)
        raise PermissionDenied(f"This needs the role {able}, and yours is {role}.")
    return project, ACTIONS[role]


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator can do this.")
