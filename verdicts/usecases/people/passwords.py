"""A forgotten password is replaced through a link from an administrator, so the desk needs no e-mail."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from verdicts.models import PasswordLink, User
from verdicts.models.access import digest_of
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.members import lock_administrators

LIFETIME = timedelta(hours=24)


def signs_on_only(user: User) -> bool:
    """Single sign-on is their one way in."""
    return settings.OIDC is not None and bool(user.identity) and not user.has_usable_password()


def why_no_password_link(user: User, by: User) -> str | None:
    if user.is_key:
        return "a key has no password"
    if not user.is_active:
        return f"reactivate {user} first"
    if user == by:
        # Whoever found their browser open could otherwise take the account without knowing the password.
        return "change your own password on your account page, or ask another administrator for a link"
    if signs_on_only(user):
        return f"a password would let {user} get round single sign-on, so its provider must help them"
    return None


@transaction.atomic
def make_password_link(*, user: User, by: User) -> str:
    """The secret part of a new link, which replaces any earlier one. Their password holds until it is used."""
    lock_administrators(by)
    user = _locked(user)
    if reason := why_no_password_link(user, by):
        raise Conflict.at("", reason)
    revoke_password_link(user=user)
    token = secrets.token_urlsafe(24)
    PasswordLink.objects.create(
        user=user,
        digest=digest_of(token),
        replaces=digest_of(user.password),
        created_by=by,
        expires_at=timezone.now() + LIFETIME,
    )
    return token


def find_password_link(token: str) -> PasswordLink | None:
    link = _links().filter(digest=digest_of(token)).first()
    return link if link and link.works else None


def pending_password_links() -> list[PasswordLink]:
    return [link for link in _links().order_by("-pk") if link.works]


def revoke_password_link(*, user: User) -> bool:
    """False if there was none."""
    deleted, _ = PasswordLink.objects.filter(user=user).delete()
    return bool(deleted)


@transaction.atomic
def use_password_link(*, link: PasswordLink, password: str) -> User:
    """Every sign-in of theirs ends, since Django ties a session to the password."""
    user = _locked(link.user)
    current = _links().filter(pk=link.pk).first()
    if not (current and current.works and revoke_password_link(user=user)):
        raise Conflict.at("", "this link no longer works")
    user.set_password(password)
    user.save(update_fields=["password"])
    return user


def _links() -> QuerySet[PasswordLink]:
    return PasswordLink.objects.select_related("user", "created_by")


def _locked(user: User) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)
