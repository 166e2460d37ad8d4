"""What concerns the whole desk: its people, its administrators and their keys."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from verdicts.usecases.access import require_administrator
from verdicts.usecases.invitations import invite, pending_invitations
from verdicts.usecases.keys import create_key, keys_of, revoke_key
from verdicts.usecases.members import deactivate, people, reactivate
from verdicts.web.access import person
from verdicts.web.managing.addresses import join_link
from verdicts.web.managing.forms import form_page, posted, reporting
from verdicts.web.managing.keys import KeyNameForm
from verdicts.web.managing.members import revoke_and_say


@never_cache
@form_page
def administration(request: HttpRequest) -> HttpResponse:
    require_administrator(person(request))
    link = join_link(request, invite(project=None, by=person(request))) if "invite" in request.POST else None
    form, secret = KeyNameForm(None if link else posted(request)), None
    if form.is_valid():
        secret, form = create_key(project=None, name=form.cleaned_data["name"]), KeyNameForm()
    context = {
        "form": form,
        "link": link,
        "secret": secret,
        "people": people().prefetch_related("memberships__project"),
        "invitations": pending_invitations(None),
        "keys": keys_of(None),
    }
    return render(request, "managing/administration.html", context)


@require_POST
def set_active(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(person(request))
    user = get_object_or_404(people(), pk=pk)
    if request.POST.get("active") == "true":
        reactivate(user=user)
        messages.success(request, f"{user} can sign in again.")
    else:
        with reporting(request, f"{user} can no longer sign in."):
            deactivate(user=user, by=person(request))
    return redirect("administration")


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
