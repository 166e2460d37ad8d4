"""Who may enter: members, API keys and one-time links. Only a hash of each secret is stored."""

import hashlib

from django.db import models
from django.utils import timezone

from verdicts.models.projects import Project
from verdicts.models.users import User


class Role(models.TextChoices):
    VIEWER = "viewer"
    ANALYST = "analyst"
    LEAD = "lead"
    INGEST = "ingest", "Ingest only"


def digest_of(secret: str) -> str:
    """Secrets are long and random, so a slow hash would add nothing but a delay to every request."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


class ApiKey(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="api_key")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12, help_text="The first characters, to recognise the key by.")
    # A key with neither of these two has no maker on record.
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    is_from_command_line = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.user} ({self.hint}…)"


class Invitation(models.Model):
    """A link that works once. With no project it makes an administrator."""

    digest = models.CharField(max_length=64, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation to {self.project or 'administer the desk'}"


class PasswordLink(models.Model):
    """A link that works once, with which a person chooses a new password."""

    user = models.OneToOneField(User, models.CASCADE, related_name="password_link")
    digest = models.CharField(max_length=64, unique=True)
    replaces = models.CharField(max_length=64, help_text="A digest of the password hash that it may replace.")
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"password link for {self.user}"

    @property
    def works(self) -> bool:
        """Comparing the password notices a change made anywhere, the command line included."""
        return (
            self.expires_at > timezone.now()
            and self.replaces == digest_of(self.user.password)
            and self.user.is_active
            and self.created_by.is_active
            and self.created_by.is_superuser
        )
