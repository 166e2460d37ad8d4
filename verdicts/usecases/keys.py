"""API keys."""

import secrets

from django.db import transaction

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.text import clean_text
from verdicts.models import ApiKey, Membership, Project, Role, User
from verdicts.models.access import digest_of


@transaction.atomic
def create_key(*, name: str, project: Project | None, role: Role = Role.LEAD) -> str:
    """The new key, which cannot be shown again. With no project it is an administrator's."""
    name = clean_text(name).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput.at("name", f"should have 1 to {MAX_NAME_LENGTH} characters")
    # No person's username can have a colon.
    user = User.objects.create_user(
        f"key:{secrets.token_hex(12)}", key_name=name, is_superuser=project is None
    )
    if project:
        Membership.objects.create(project=project, user=user, role=role)
    key = f"vd_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(user=user, digest=digest_of(key), hint=key[:8])
    return key


def user_of_key(key: str) -> User | None:
    return User.objects.filter(
        api_key__digest=digest_of(key), api_key__revoked_at=None, is_active=True
    ).first()
