"""Keys and people, as the lists of these pages show them."""

from dataclasses import dataclass

from verdicts.models import ApiKey, Project, Role, User
from verdicts.usecases.people.keys import keys_of
from verdicts.usecases.people.members import members_of, people
from verdicts.usecases.people.passwords import signs_on_only, why_no_password_link


@dataclass(frozen=True)
class KeyRow:
    key: ApiKey
    warning: str


@dataclass(frozen=True)
class PersonRow:
    person: User
    is_you: bool
    signs_on_only: bool
    can_get_a_password_link: bool


def key_rows(project: Project | None) -> list[KeyRow]:
    roles = dict(members_of(project).values_list("user", "role")) if project else {}
    return [KeyRow(key, _warning(key, project, roles)) for key in keys_of(project)]


def _warning(key: ApiKey, project: Project | None, roles: dict[int, str]) -> str:
    """Whoever made a key may still have it, so a live key says when they could no longer make it."""
    maker = key.created_by
    if maker is None or key.revoked_at:
        return ""
    if not maker.is_active:
        return "Its maker is deactivated"
    if maker.is_superuser or roles.get(maker.pk) == Role.LEAD:
        return ""
    if project is None:
        return "Its maker is no longer an administrator"
    return "Its maker is no longer a lead" if maker.pk in roles else "Its maker has left this project"


def person_rows(viewer: User) -> list[PersonRow]:
    return [
        PersonRow(each, each == viewer, signs_on_only(each), why_no_password_link(each, viewer) is None)
        for each in people().prefetch_related("memberships__project")
    ]
