"""The OpenID Connect client. Authlib checks the state, the nonce and the ID token."""

from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from joserfc.errors import JoseError
from requests import RequestException

from verdicts.site.environment import Provider

UNREACHABLE = RequestException
FAILURES = (AuthlibBaseError, JoseError, UNREACHABLE, KeyError, RuntimeError, ValueError)


@cache
def client_of(provider: Provider) -> Any:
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
