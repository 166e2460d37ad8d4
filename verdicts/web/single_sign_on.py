"""The trip to the OpenID Connect provider and back. Authlib checks the state, the nonce and the ID token."""

import logging
from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from joserfc.errors import JoseError
from requests import RequestException

from verdicts.http import origin
from verdicts.site.environment import Provider
from verdicts.usecases.errors import Conflict
from verdicts.usecases.invitations import find_invitation
from verdicts.usecases.single_sign_on import connect, sign_on
from verdicts.web.managing.forms import sentence

_ERRAND = "single_sign_on"
_FAILURES = (AuthlibBaseError, JoseError, RequestException, KeyError, RuntimeError, ValueError)

logger = logging.getLogger(__name__)


@login_not_required
@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    client = _client(settings.OIDC)
    request.session[_ERRAND] = {name: request.GET.get(name, "") for name in ("next", "invitation")}
    try:
        response: HttpResponse = client.authorize_redirect(request, origin(request) + reverse("sso-callback"))
    except _FAILURES as error:
        return _failed(request, error)
    return response


@login_not_required
@never_cache
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    client, errand = _client(settings.OIDC), request.session.pop(_ERRAND, {})
    try:
        claims = client.authorize_access_token(request)["userinfo"]
    except _FAILURES as error:
        return _failed(request, error)
    try:
        if request.user.is_authenticated:
            connect(user=request.user, claims=claims)
            messages.success(request, "You can now sign in with single sign-on.")
            return redirect("password")
        login(request, sign_on(claims=claims, invitation=find_invitation(errand.get("invitation", ""))))
    except Conflict as error:
        return _refusal(request, sentence(str(error)), 403)
    following = errand.get("next", "")
    is_ours = following.startswith("/") and url_has_allowed_host_and_scheme(following, None)
    return redirect(following if is_ours else "home")


@cache
def _client(provider: Provider | None) -> Any:
    if provider is None:
        raise Http404("Single sign-on is not set up on this desk.")
    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Single sign-on failed: %s: %s", type(error).__name__, error)
    if isinstance(error, RequestException):
        return _refusal(
            request, "The sign-on provider did not answer as it should. The log has the cause.", 502
        )
    return _refusal(request, "The sign-on was refused, cancelled or out of date. Try again.", 400)


def _refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "accounts/not_signed_on.html", {"reason": reason}, status=status)
