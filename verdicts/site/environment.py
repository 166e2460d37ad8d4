"""Reading the settings that come from the environment. A value that makes no sense stops start-up."""

import os
import sys
from importlib import import_module
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def exit_if_unsound() -> None:
    """For gunicorn and Celery, which would bury the one line that matters in tracebacks."""
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdicts.site.settings"))
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")


def data_dir() -> Path:
    named = os.environ.get("VERDICTS_DATA_DIR")
    return Path(named).expanduser().resolve() if named else user_data_path("verdict-desk", appauthor=False)


def url(name: str, *schemes: str) -> SplitResult | None:
    if not (value := os.environ.get(name, "").strip()):
        return None
    try:
        parts = urlsplit(value)
        _ = parts.port
    except ValueError:
        # Python's own message would repeat a part of the password.
        advice = "check its port, and percent-encode any / # ? or @ in its password"
        raise ImproperlyConfigured(f"{name} is not a URL: {advice}") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(
            f"{name} should start with {' or '.join(f'{each}://' for each in schemes)}"
        )
    return parts


def public_url() -> SplitResult | None:
    parts = url("PUBLIC_URL", "https", "http")
    if parts and (not parts.hostname or parts.path.strip("/") or parts.query or parts.username):
        raise ImproperlyConfigured("PUBLIC_URL should be a host with no path, like https://desk.example.org")
    # Browsers leave the usual port out of the origin that they send.
    if parts and parts.port == {"http": 80, "https": 443}[parts.scheme]:
        return parts._replace(netloc=parts.netloc.rpartition(":")[0])
    return parts


def redis_url() -> str:
    """With TLS, it says in so many words whether to verify: Celery's default is not to, as it is for a misspelling."""
    parts = url("REDIS_URL", "redis", "rediss")
    if not parts or parts.scheme == "redis":
        return parts.geturl() if parts else ""
    options = dict(parse_qsl(parts.query))
    # Celery also takes CERT_REQUIRED, and the client that counts rates does not.
    options["ssl_cert_reqs"] = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if options["ssl_cert_reqs"] not in ("required", "optional", "none"):
        raise ImproperlyConfigured("ssl_cert_reqs in REDIS_URL should be required or none")
    if (authority := options.get("ssl_ca_certs")) and not os.access(authority, os.R_OK):
        raise ImproperlyConfigured(f"cannot read {authority}, which REDIS_URL gives as ssl_ca_certs")
    return parts._replace(query=urlencode(options)).geturl()


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each) for each in os.environ.get(name, "").replace(",", " ").split()]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name} should list networks, like 10.0.0.0/8,127.0.0.1: {error}"
        ) from None


def choice(name: str, *options: str) -> str:
    """The first option is the default."""
    value = os.environ.get(name, "").strip().lower() or options[0]
    if value not in options:
        raise ImproperlyConfigured(f"{name} should be one of {', '.join(options)}")
    return value


def whole_number(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} should be a whole number, like {default}")
    return int(value)


class Provider(NamedTuple):
    issuer: str
    client_id: str
    client_secret: str
    # How the secret is sent, where the provider's own list does not settle it.
    auth_method: str = ""


def sign_on_provider() -> Provider | None:
    issuer = url("VERDICTS_OIDC_ISSUER", "https", "http")
    client = [os.environ.get(f"VERDICTS_OIDC_CLIENT_{part}", "").strip() for part in ("ID", "SECRET")]
    if not issuer and not any(client):
        return None
    if not issuer or not all(client):
        raise ImproperlyConfigured(
            "single sign-on needs VERDICTS_OIDC_ISSUER, VERDICTS_OIDC_CLIENT_ID and VERDICTS_OIDC_CLIENT_SECRET"
        )
    method = choice("VERDICTS_OIDC_AUTH_METHOD", "auto", "client_secret_basic", "client_secret_post")
    return Provider(issuer.geturl(), client[0], client[1], "" if method == "auto" else method)


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "verdicts.sqlite3"}
    if url("DATABASE_URL", "postgres", "postgresql", "sqlite"):
        config = environ.Env.db_url_config(os.environ["DATABASE_URL"].strip())
    if config["ENGINE"].endswith("sqlite3"):
        # A deferred transaction that turns into a write fails at once under contention, whatever the timeout.
        # FULL makes a commit survive a power cut, which a 202 promises.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864"
        # By default, nearly every batch of cases would be followed by a checkpoint, and its two further syncs.
        pragmas += "; PRAGMA wal_autocheckpoint=8000"
        config["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": pragmas}
    else:
        config["OPTIONS"] = {"connect_timeout": 5} | config.get("OPTIONS", {})
        # Behind a pooler, the next statement may go to a connection that knows nothing of the cursor.
        config.setdefault("DISABLE_SERVER_SIDE_CURSORS", True)
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
