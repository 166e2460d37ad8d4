"""Accounts are made through links that work once, so there is never a default password."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from verdicts.models import Invitation, Membership, Project, User
from verdicts.models.access import digest_of
from verdicts.usecases.errors import Conflict

LIFETIME = timedelta(days=7)


def invite(*, project: Project | None, role: str = "", by: User | None) -> str:
    """The secret part of a new link."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        digest=digest_of(token),
        project=project,
        role=role,
        created_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    return token


def has_people() -> bool:
    return User.objects.filter(key_name="").exists()


@transaction.atomic
def invite_first_person() -> str | None:
    """A link for the first administrator, which replaces any earlier one. None once someone has an account."""
    Invitation.objects.filter(created_by=None).delete()
    return None if has_people() else invite(project=None, by=None)


def find_invitation(token: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now()).first()
    is_too_late = invitation is not None and invitation.created_by_id is None and has_people()
    return None if is_too_late else invitation


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use up the link. `user` may be unsaved, and is then only created if the link still works."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Conflict.at("", "This link has already been used.")
    if invitation.project is None:
        user.is_superuser = True
    user.save()
    if invitation.project:
        Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )
