"""A project's people, and the links that invite more."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from verdicts.models import Project, Role
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.people.invitations import invite, pending_invitations, revoke_invitation
from verdicts.usecases.people.members import (
    PEOPLES_ROLES,
    administrators,
    change_role,
    members_of,
    remove_member,
)
from verdicts.web.access import Visit, in_project, person
from verdicts.web.managing.first_request import join_link
from verdicts.web.managing.forms import explained, form_page, posted, reporting

ROLE_MEANINGS: dict[str, str] = {
    Role.INGEST: "Sends cases, and can read nothing. The safest role for a pipeline.",
    Role.VIEWER: "Reads cases, verdicts and histories, and changes nothing.",
    Role.ANALYST: "Reads, adds cases, flags them and works the review queue.",
    Role.LEAD: "Does all that an analyst does, settles escalations, and manages members, keys and the policy.",
}


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[(role.value, role.label) for role in PEOPLES_ROLES],
        initial=Role.ANALYST,
        widget=forms.RadioSelect,
    )


@never_cache
@form_page
@in_project(Action.MANAGE)
def members(visit: Visit) -> HttpResponse:
    request, project = visit.request, visit.project
    form, link = InvitationForm(posted(request)), None
    if form.is_valid():
        link = join_link(request, invite(project=project, role=form.cleaned_data["role"], by=person(request)))
    context = {
        "form": form,
        "link": link,
        "roles": explained(form["role"], ROLE_MEANINGS),
        "members": members_of(project),
        "administrators": administrators(),
        "invitations": pending_invitations(project),
    }
    return visit.render("managing/members.html", context)


@require_POST
@in_project(Action.MANAGE)
def set_role(visit: Visit, pk: int) -> HttpResponse:
    user = get_object_or_404(members_of(visit.project), user=pk).user
    role = visit.request.POST.get("role", "")
    with reporting(visit.request, f"{user} now has the role {role}."):
        change_role(project=visit.project, user=user, role=role, by=visit.user)
    return _back(visit)


@require_POST
@in_project(Action.MANAGE)
def remove(visit: Visit, pk: int) -> HttpResponse:
    user = get_object_or_404(members_of(visit.project), user=pk).user
    with reporting(visit.request, f"{user} is no longer a member."):
        remove_member(project=visit.project, user=user, by=visit.user)
    return _back(visit)


@require_POST
@in_project(Action.MANAGE)
def revoke_link(visit: Visit, pk: int) -> HttpResponse:
    revoke_and_say(visit.request, visit.project, pk)
    return _back(visit)


def revoke_and_say(request: HttpRequest, project: Project | None, pk: int) -> None:
    if revoke_invitation(project=project, pk=pk):
        messages.success(request, "The link no longer works.")
    else:
        messages.error(request, "That link had already been used or revoked. Check who has joined.")


def _back(visit: Visit) -> HttpResponse:
    """Leads can step down, and this page is then closed to them."""
    if may(visit.user, Action.MANAGE, visit.project):
        return redirect("members", visit.project.slug)
    return redirect("home")
