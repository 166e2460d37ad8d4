"""Signing in and out, and the links that work once: to join, and to choose a new password."""

from contextlib import suppress
from math import ceil
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.db import IntegrityError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from limits import RateLimitItemPerMinute

from verdicts.models import Invitation, User
from verdicts.models.access import digest_of
from verdicts.usecases.errors import Conflict
from verdicts.usecases.operating.rates import spend, wait_before
from verdicts.usecases.people.invitations import accept, find_invitation, has_people
from verdicts.usecases.people.members import give_back_leases
from verdicts.usecases.people.passwords import find_password_link, use_password_link
from verdicts.usecases.projects.search import fold

_FAILURES_OF_A_NAME = RateLimitItemPerMinute(10, 5)
_FAILURES_OF_AN_ADDRESS = RateLimitItemPerMinute(100, 5)
_PASSWORD_RULES = "At least 8 characters, not a common one, and not only digits."
_PASSWORD_CHANGED = "Your password is changed, and you are signed out everywhere else."


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_people=has_people(), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Past a limit the password is not even tried, so that the answer tells nothing about it."""
        name = digest_of(fold(request.POST.get("username", "")).strip())
        # The last address is the one that our own proxy saw.
        address = (
            request.headers.get("X-Forwarded-For", request.META["REMOTE_ADDR"]).rpartition(",")[2].strip()
        )
        limits = [
            (_FAILURES_OF_A_NAME, "name", name),
            (_FAILURES_OF_AN_ADDRESS, "address", digest_of(address)),
        ]
        if seconds := max(wait_before(*limit) for limit in limits):
            context = {"minutes": ceil(seconds / 60)}
            response = render(request, "accounts/too_many_attempts.html", context, status=429)
            response["Retry-After"] = seconds
            return response
        response = super().post(request, *args, **kwargs)
        if not request.user.is_authenticated:
            for limit in limits:
                spend(*limit)
        return response


class SignOutView(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = request.user
        # In this order, so that another tab cannot renew a lease afterwards.
        response = super().post(request, *args, **kwargs)
        if user.is_authenticated:
            give_back_leases(user=user)
        return response


class AccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "It is shown beside everything that you do here."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        self.fields["password1"].help_text = _PASSWORD_RULES
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


def _word_new_password(form: Form) -> None:
    form.fields["new_password1"].help_text = _PASSWORD_RULES
    form.fields["new_password2"].label = "New password again"
    form.fields["new_password2"].help_text = ""


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = "Current password"
        _word_new_password(self)

    def save(self, commit: bool = True) -> User:
        """Saving the whole account could undo a demotion or a deactivation made since it was read."""
        user = super().save(commit=False)
        if commit:
            user.save(update_fields=["password"])
        return user


class PasswordView(PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = PasswordForm
    success_url = reverse_lazy("home")

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        messages.success(self.request, _PASSWORD_CHANGED)
        return super().form_valid(form)


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        return _spent(request)
    form = AccountForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        try:
            return _admit(request, invitation, form)
        except Conflict:
            return _spent(request)
        except IntegrityError:
            form.add_error("username", "Someone has just taken that username.")
    return render(request, "accounts/join.html", {"invitation": invitation, "token": token, "form": form})


def _admit(request: HttpRequest, invitation: Invitation, form: AccountForm) -> HttpResponse:
    user = request.user if request.user.is_authenticated else form.save(commit=False)
    accept(invitation=invitation, user=user)
    login(request, user)
    return redirect("overview", invitation.project.slug) if invitation.project else redirect("home")


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", {"has_people": has_people()}, status=410)


@login_not_required
@never_cache
@sensitive_post_parameters()
def new_password(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, since chat programs open links to preview them."""
    if link := find_password_link(token):
        form = SetPasswordForm(link.user, request.POST if request.method == "POST" else None)
        _word_new_password(form)
        if not form.is_valid():
            return render(request, "accounts/new_password.html", {"owner": link.user, "form": form})
        with suppress(Conflict):
            login(request, use_password_link(link=link, password=form.cleaned_data["new_password1"]))
            messages.success(request, _PASSWORD_CHANGED)
            return redirect("home")
    return render(request, "accounts/spent_password_link.html", status=410)
