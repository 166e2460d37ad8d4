from collections.abc import Iterator

from django.contrib.auth.models import AbstractUser
from django.db import models

from aggregation.limits import MAX_NAME_LENGTH


class User(AbstractUser):
    """A person, or the account that an API key acts under, so that roles and history treat both alike.

    A superuser is an administrator: a lead of every project, who can also create projects.
    """

    key_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, editable=False)
    identity = models.CharField(  # noqa: DJ001
        max_length=64,
        null=True,
        unique=True,
        editable=False,
        help_text="A digest of who they are to single sign-on.",
    )
    reactivations = models.PositiveIntegerField(
        default=0, editable=False, help_text="A sign-in holds only while this is what it was."
    )

    def __str__(self) -> str:
        return self.key_name or self.username

    @property
    def is_key(self) -> bool:
        return bool(self.key_name)

    def get_session_auth_hash(self) -> str:
        return self._with_reactivations(super().get_session_auth_hash())

    def get_session_auth_fallback_hash(self) -> Iterator[str]:
        return map(self._with_reactivations, super().get_session_auth_fallback_hash())

    def _with_reactivations(self, session_hash: str) -> str:
        """Without any it is Django's own hash, which is what stored sessions carry."""
        return f"{session_hash}:{self.reactivations}" if self.reactivations else session_hash
