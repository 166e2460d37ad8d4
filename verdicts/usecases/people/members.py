"""Who is in a project, and who may sign in at all."""

from django.db import transaction
from django.db.models import F, QuerySet

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.models import Case, Invitation, Membership, PasswordLink, Project, Role, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action, may, projects_of
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.review.queue import release_work

# From the least to the most. The ingest role is for keys: it could open no page.
PEOPLES_ROLES = (Role.VIEWER, Role.ANALYST, Role.LEAD)


def require_a_persons_role(role: str) -> None:
    if role not in PEOPLES_ROLES:
        raise InvalidInput.at("role", f"a person's role is viewer, analyst or lead, not {quote(role)}")


def people() -> QuerySet[User]:
    return User.objects.filter(key_name="").order_by("-is_active", "username")


def administrators() -> QuerySet[User]:
    """Those who can act as one now. A key is not among them: it could open no page."""
    return people().filter(is_superuser=True, is_active=True)


def lock_administrators(by: User) -> list[User]:
    """Makes administrators act in turn, so that two cannot remove each other at once and leave none."""
    found = list(administrators().order_by("pk").select_for_update(no_key=True))
    if by not in found:
        raise Conflict.at("", "you are no longer an administrator")
    return found


def members_of(project: Project) -> QuerySet[Membership]:
    return project.memberships.filter(user__key_name="").select_related("user").order_by("user__username")


@transaction.atomic
def change_role(*, project: Project, user: User, role: str, by: User) -> None:
    require_a_persons_role(role)
    lock_project(project)
    if role != Role.LEAD:
        _keep_a_lead(project, user, by)
    project.memberships.filter(user=user).update(role=role)
    _give_back(project, user)


@transaction.atomic
def remove_member(*, project: Project, user: User, by: User) -> None:
    lock_project(project)
    _keep_a_lead(project, user, by)
    project.memberships.filter(user=user).delete()
    _give_back(project, user)


@transaction.atomic
def deactivate(*, user: User, by: User) -> None:
    """They are signed out and cannot sign in. Their roles, and all that they did, stay."""
    lock_administrators(by)
    if user == by:
        raise Conflict.at("", "only another administrator can deactivate this account")
    switch_off(user)


def reactivate(*, user: User) -> None:
    """They must sign in again: a browser that stayed signed in may be why they were deactivated."""
    people().filter(pk=user.pk, is_active=False).update(is_active=True, reactivations=F("reactivations") + 1)


@transaction.atomic
def promote(*, user: User, by: User) -> None:
    lock_administrators(by)
    if not people().filter(pk=user.pk, is_active=True).update(is_superuser=True):
        raise Conflict.at("", "only a person who can sign in can be made an administrator")


@transaction.atomic
def demote(*, user: User, by: User) -> None:
    """They are left with the roles that they have in projects."""
    if lock_administrators(by) == [user]:
        raise Conflict.at("", "the desk needs an administrator: make someone else one first")
    if people().filter(pk=user.pk, is_superuser=True).update(is_superuser=False):
        user.is_superuser = False
        _withdraw_links(user)
        for project in Project.objects.order_by("pk"):
            _give_back(project, user)


def give_back_leases(*, user: User) -> None:
    """For someone who is leaving their desk. What was assigned to them waits for their return."""
    Case.objects.filter(lease_holder=user).update(lease_holder=None, lease_expires_at=None)


def switch_off(user: User) -> None:
    User.objects.filter(pk=user.pk).update(is_active=False)
    _withdraw_links(user)
    PasswordLink.objects.filter(user=user).delete()
    for project in projects_of(user):
        release_work(project=project, user=user)


def _withdraw_links(maker: User) -> None:
    Invitation.objects.filter(created_by=maker).delete()
    PasswordLink.objects.filter(created_by=maker).delete()


def _keep_a_lead(project: Project, leaving: User, by: User) -> None:
    """An administrator may take the last lead away, since they lead every project themselves."""
    leads = members_of(project).filter(role=Role.LEAD, user__is_active=True)
    if not by.is_superuser and not leads.exclude(user=leaving).exists():
        raise Conflict.at("role", "a project needs a lead: make someone else a lead first")


def _give_back(project: Project, user: User) -> None:
    if not may(user, Action.REVIEW, project):
        release_work(project=project, user=user)
    if not may(user, Action.MANAGE, project):
        project.invitations.filter(created_by=user).delete()
