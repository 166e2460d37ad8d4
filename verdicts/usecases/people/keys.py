"""API keys."""

import secrets

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from verdicts.models import ApiKey, Membership, Project, Role, User
from verdicts.models.access import digest_of
from verdicts.usecases.people.members import switch_off
from verdicts.usecases.projects.configuring import read_name


@transaction.atomic
def create_key(*, name: str, project: Project | None, role: Role = Role.LEAD, by: User | None = None) -> str:
    """The new key, which cannot be shown again. With no project it is an administrator's.

    Only the command line makes a key with nobody signed in.
    """
    # No person's username can have a colon.
    user = User.objects.create_user(
        f"key:{secrets.token_hex(12)}", key_name=read_name(name), is_superuser=project is None
    )
    if project:
        Membership.objects.create(project=project, user=user, role=role)
    key = f"vd_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(
        user=user, digest=digest_of(key), hint=key[:8], created_by=by, is_from_command_line=by is None
    )
    return key


def keys_of(project: Project | None) -> QuerySet[ApiKey]:
    """A project's keys, each with its `role`, or with no project the administrators'. Revoked ones come last."""
    keys = ApiKey.objects.select_related("user", "created_by")
    keys = keys.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    if project is None:
        return keys.filter(user__is_superuser=True)
    return keys.filter(user__memberships__project=project).annotate(role=F("user__memberships__role"))


def live_keys_made_by(user: User) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(created_by=user, revoked_at=None, user__is_active=True)


@transaction.atomic
def revoke_key(*, key: ApiKey) -> None:
    """Its account stays, so that histories can still name it."""
    ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())
    switch_off(key.user)


def user_of_key(key: str) -> User | None:
    return User.objects.filter(
        api_key__digest=digest_of(key), api_key__revoked_at=None, is_active=True
    ).first()
