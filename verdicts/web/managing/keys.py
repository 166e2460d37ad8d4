"""A project's API keys. A new key is in the answer to its POST, and nowhere else."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models import Role
from verdicts.usecases.people.access import ACTIONS, Action
from verdicts.usecases.people.keys import create_key, keys_of, revoke_key
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.first_request import curl_line
from verdicts.web.managing.forms import button, explained, form_page, posted
from verdicts.web.managing.members import ROLE_MEANINGS
from verdicts.web.managing.rows import key_rows


class KeyNameForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, help_text="Histories show it for all that the key does."
    )


class KeyForm(KeyNameForm):
    role = forms.TypedChoiceField(
        choices=[(role, Role(role).label) for role in ROLE_MEANINGS],
        coerce=Role,
        initial=Role.INGEST,
        widget=forms.RadioSelect,
    )


@never_cache
@form_page
@in_project(Action.MANAGE)
def keys(visit: Visit) -> HttpResponse:
    form, secret, curl = KeyForm(posted(visit.request)), None, None
    if form.is_valid():
        secret = create_key(project=visit.project, by=visit.user, **form.cleaned_data)
        if Action.INGEST in ACTIONS[form.cleaned_data["role"]]:
            curl = curl_line(visit.request, visit.project, secret)
        form = KeyForm()
    context = {
        "form": form,
        "secret": secret,
        "curl": curl,
        "roles": explained(form["role"], ROLE_MEANINGS),
        "keys": key_rows(visit.project),
    }
    return visit.render("managing/keys.html", context)


@button(Action.MANAGE, "keys")
def revoke(visit: Visit, pk: int) -> str:
    key = get_object_or_404(keys_of(visit.project), pk=pk)
    revoke_key(key=key)
    return f"The key {key.user} is revoked."
