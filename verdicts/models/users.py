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

    def __str__(self) -> str:
        return self.key_name or self.username

    @property
    def is_key(self) -> bool:
        return bool(self.key_name)
