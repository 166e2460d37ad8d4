"""The trip to the OpenID Connect provider and back."""

import logging
from collections.abc import Callable
from typing import Any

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

from verdicts.http import origin
from verdicts.site.logs import without_secrets
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.invitations import find_invitation
from verdicts.usecases.people.single_sign_on import connect, sign_on
from verdicts.web.managing.forms import sentence

_ERRAND = "single_sign_on"

logger = logging.getLogger(__name__)


def _step(view: Callable[[HttpRequest, Any], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Calls the view with the provider's client, and turns that client's failures into pages."""

    def with_client(request: HttpRequest) -> HttpResponse:
        if settings.OIDC is None:
            raise Http404("Single sign-on is not set up on this desk.")
        # Its libraries take memory that a desk without single sign-on can keep.
        from verdicts.web import openid

        try:
            return view(request, openid.client_of(settings.OIDC))
        except openid.FAILURES as error:
            logger.warning("Single sign-on failed: %s: %s", type(error).__name__, error)
            if fault := openid.fault_of_the_setup(error):
                reason = "Single sign-on is not set up correctly. Tell whoever runs this desk:"
                return _refusal(request, reason, 400, fault=without_secrets(fault))
            if isinstance(error, openid.UNREACHABLE):
                return _refusal(
                    request, "The provider did not answer as it should. The log has the cause.", 502
                )
            return _refusal(request, "The sign-on was refused, cancelled or out of date. Try again.", 400)

    return login_not_required(never_cache(require_GET(with_client)))


@_step
def start(request: HttpRequest, client: Any) -> HttpResponse:
    request.session[_ERRAND] = {name: request.GET.get(name, "") for name in ("next", "invitation")}
    response: HttpResponse = client.authorize_redirect(request, origin(request) + reverse("sso-callback"))
    return response


@_step
def callback(request: HttpRequest, client: Any) -> HttpResponse:
    errand = request.session.pop(_ERRAND, {})
    claims = client.authorize_access_token(request)["userinfo"]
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


def _refusal(request: HttpRequest, reason: str, status: int, fault: str = "") -> HttpResponse:
    return render(request, "accounts/not_signed_on.html", {"reason": reason, "fault": fault}, status=status)
