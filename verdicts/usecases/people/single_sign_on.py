"""Accounts that sign in through an OpenID Connect provider.

An identity is the provider's issuer and subject. A name or an e-mail address never finds an account, since people
can often choose theirs.
"""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction

from verdicts.models import Invitation, User
from verdicts.models.access import digest_of
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.invitations import accept

_NAME_LENGTH = 140


def sign_on(*, claims: Mapping[str, Any], invitation: Invitation | None) -> User:
    """The identity's account. Only an invitation makes a new one."""
    user = User.objects.filter(identity=_identity(claims)).first()
    if user and not user.is_active:
        raise Conflict.at("", "your account has been deactivated")
    if user is None:
        if invitation is None:
            raise Conflict.at(
                "",
                "you have no account here yet. Open an invitation link, "
                "or sign in with your password and connect single sign-on on your account page",
            )
        user = User(username=_free_username(claims), identity=_identity(claims))
        user.set_unusable_password()
    if invitation:
        accept(invitation=invitation, user=user)
    return user


def connect(*, user: User, claims: Mapping[str, Any]) -> None:
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(identity=_identity(claims))
    except IntegrityError:
        raise Conflict.at("", "that identity already signs in to another account") from None


def _identity(claims: Mapping[str, Any]) -> str:
    return digest_of(f"{claims['iss']} {claims['sub']}")


def _free_username(claims: Mapping[str, Any]) -> str:
    wanted = str(claims.get("preferred_username") or claims.get("email") or claims.get("name") or "")
    stem = re.sub(r"[^\w.@+-]+", "-", wanted).strip("-")[:_NAME_LENGTH] or "member"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
