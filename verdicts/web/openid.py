"""The OpenID Connect client. Authlib checks the state, the nonce and the ID token."""

from functools import cache
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from joserfc.errors import JoseError

from aggregation.text import shorten
from verdicts.site.environment import Provider

_TIMEOUT_SECONDS = 10
_BASIC, _POST = "client_secret_basic", "client_secret_post"


class WrongIssuer(ValueError):
    """Its message is for the page."""


UNREACHABLE = requests.RequestException
FAILURES = (AuthlibBaseError, JoseError, UNREACHABLE, KeyError, RuntimeError, ValueError)


@cache
def client_of(provider: Provider) -> Any:
    metadata = _metadata(provider.issuer)
    offered = metadata.get("token_endpoint_auth_methods_supported") or [_BASIC]
    client = OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
            "token_endpoint_auth_method": provider.auth_method
            or (_POST if _POST in offered and _BASIC not in offered else _BASIC),
        },
    )
    client.server_metadata.update(metadata)
    return client


def _metadata(issuer: str) -> dict[str, Any]:
    """Read here and not by Authlib, since the client depends on it, and so that a wrong issuer can be named."""
    reply = requests.get(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=_TIMEOUT_SECONDS)
    if reply.status_code not in (400, 404):
        reply.raise_for_status()
    try:
        metadata: dict[str, Any] = reply.json()
        own = str(metadata["issuer"])
    except (ValueError, KeyError, TypeError):
        raise WrongIssuer(
            f"VERDICTS_OIDC_ISSUER is {issuer}, and no provider describes itself there."
        ) from None
    if own.rstrip("/") != issuer.rstrip("/"):
        advice = " Put your own tenant’s ID in the place of {tenantid}." if "{tenantid}" in own else ""
        raise WrongIssuer(
            f"VERDICTS_OIDC_ISSUER is {issuer}, but the provider calls itself {shorten(own, 200)}. "
            f"The two must be the same.{advice}"
        )
    return metadata


def fault_of_the_setup(error: Exception) -> str | None:
    """What whoever runs the desk must put right, if trying again cannot help."""
    if isinstance(error, WrongIssuer):
        return str(error)
    if getattr(error, "error", None) in ("invalid_client", "unauthorized_client"):
        return (
            "The provider does not accept VERDICTS_OIDC_CLIENT_ID and VERDICTS_OIDC_CLIENT_SECRET. If they are "
            f"right, it may want them sent another way: set VERDICTS_OIDC_AUTH_METHOD to {_POST} or {_BASIC}."
        )
    if getattr(error, "error", None) == "invalid_claim" and "'iss'" in str(error):
        return "The provider’s token names another issuer than VERDICTS_OIDC_ISSUER."
    return None
