"""What concerns the whole desk: its people, its administrators and their keys."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from verdicts.http import origin
from verdicts.models import User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import require_administrator
from verdicts.usecases.people.invitations import invite, pending_invitations
from verdicts.usecases.people.keys import create_key, keys_of, live_keys_made_by, revoke_key
from verdicts.usecases.people.members import administrators, deactivate, demote, people, promote, reactivate
from verdicts.usecases.people.passwords import (
    make_password_link,
    pending_password_links,
    revoke_password_link,
)
from verdicts.web.access import person
from verdicts.web.managing.first_request import join_link
from verdicts.web.managing.forms import form_page, posted, reporting, sentence
from verdicts.web.managing.keys import KeyNameForm
from verdicts.web.managing.members import revoke_and_say
from verdicts.web.managing.rows import key_rows, person_rows


@never_cache
@form_page
def administration(request: HttpRequest) -> HttpResponse:
    require_administrator(person(request))
    link = join_link(request, invite(project=None, by=person(request))) if "invite" in request.POST else None
    form, secret = KeyNameForm(None if link else posted(request)), None
    if form.is_valid():
        secret = create_key(project=None, name=form.cleaned_data["name"], by=person(request))
        form = KeyNameForm()
    return _page(request, form=form, link=link, secret=secret)


def _page(request: HttpRequest, **shown: Any) -> HttpResponse:
    context = {
        "people": person_rows(person(request)),
        "password_links": pending_password_links(),
        "invitations": pending_invitations(None),
        "keys": key_rows(None),
    }
    return render(request, "managing/administration.html", context | shown)


@never_cache
@form_page
def password_link(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET is a reload of the page that showed the link, and makes no other."""
    require_administrator(person(request))
    user = get_object_or_404(people(), pk=pk)
    if request.method == "POST":
        try:
            token = make_password_link(user=user, by=person(request))
        except Conflict as error:
            messages.error(request, sentence(str(error)))
        else:
            link = origin(request) + reverse("new-password", args=[token])
            return _page(request, form=KeyNameForm(), link=link, link_owner=user)
    return redirect("administration")


@require_POST
def revoke_password(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    if revoke_password_link(user=get_object_or_404(people(), pk=pk)):
        messages.success(request, "The link no longer works.")
    else:
        messages.error(request, "That link had already been used or revoked.")
    return redirect("administration")


@require_POST
def set_administrator(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    user = get_object_or_404(people(), pk=pk)
    if request.POST.get("administrator") == "true":
        with reporting(request, f"{user} is now an administrator."):
            promote(user=user, by=person(request))
    else:
        with reporting(request, f"{user} is no longer an administrator.{_about_keys(user)}"):
            demote(user=user, by=person(request))
    return _back(request)


@require_POST
def set_active(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    user = get_object_or_404(people(), pk=pk)
    if request.POST.get("active") == "true":
        reactivate(user=user)
        messages.success(request, f"{user} can sign in again.")
    else:
        with reporting(request, f"{user} can no longer sign in.{_about_keys(user)}"):
            deactivate(user=user, by=person(request))
    return _back(request)


def _about_keys(maker: User) -> str:
    keys = live_keys_made_by(maker).values_list("user__key_name", "user__memberships__project__name")
    names = [f"{name} ({project or 'administrator'})" for name, project in keys.order_by("pk")]
    return f" The keys that they made work until they are revoked: {', '.join(names)}." if names else ""


def _back(request: HttpRequest) -> HttpResponse:
    """Administrators can step down, and this page is then closed to them."""
    return redirect("administration" if person(request) in administrators() else "home")


@require_POST
def revoke_link(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    revoke_and_say(request, None, pk)
    return redirect("administration")


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    key = get_object_or_404(keys_of(None), pk=pk)
    revoke_key(key=key)
    messages.success(request, f"The key {key.user} is revoked.")
    return redirect("administration")
