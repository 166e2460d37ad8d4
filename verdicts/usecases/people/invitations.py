"""Accounts are made through links that work once, so there is never a default password."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from verdicts.models import Invitation, Membership, Project, Role, User
from verdicts.models.access import digest_of
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.people.members import PEOPLES_ROLES, require_a_persons_role

LIFETIME = timedelta(days=7)


def invite(*, project: Project | None, role: str = "", by: User | None) -> str:
    """The secret part of a new link."""
    if project:
        require_a_persons_role(role)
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
    return invitation if invitation and _is_vouched_for(invitation) else None


def _is_vouched_for(invitation: Invitation) -> bool:
    """A link is only as good as the present right of its maker to make it."""
    maker, project = invitation.created_by, invitation.project
    if maker is None:
        return not has_people()
    return maker.is_active and (may(maker, Action.MANAGE, project) if project else maker.is_superuser)


def pending_invitations(project: Project | None) -> QuerySet[Invitation]:
    pending = Invitation.objects.filter(project=project, expires_at__gt=timezone.now())
    return pending.select_related("created_by").order_by("-pk")


def revoke_invitation(*, project: Project | None, pk: int) -> bool:
    """False if the link was already gone."""
    deleted, _ = Invitation.objects.filter(project=project, pk=pk).delete()
    return bool(deleted)


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use up the link. `user` may be unsaved, and is then only created if the link still works."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Conflict.at("", "This link has already been used.")
    # Saving an account that exists could undo a demotion or a deactivation made since it was read.
    if user.pk is None:
        user.save()
    if invitation.project is None:
        user.is_superuser = True
        user.save(update_fields=["is_superuser"])
    else:
        Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )
        # A link can raise a member's role, but never lowers it.
        lower = PEOPLES_ROLES[: PEOPLES_ROLES.index(Role(invitation.role))]
        user.memberships.filter(project=invitation.project, role__in=lower).update(role=invitation.role)
