"""Reading the settings that come from the environment. A value that makes no sense stops start-up."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def data_dir() -> Path:
    named = os.environ.get("VERDICTS_DATA_DIR")
    return Path(named).expanduser().resolve() if named else user_data_path("verdict-desk", appauthor=False)


def url(name: str, *schemes: str) -> SplitResult | None:
    if not (value := os.environ.get(name, "").strip()):
        return None
    try:
        parts = urlsplit(value)
        _ = parts.port
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} is not a URL: {error}") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(
            f"{name} should start with {' or '.join(f'{each}://' for each in schemes)}"
        )
    return parts


def public_url() -> SplitResult | None:
    parts = url("PUBLIC_URL", "https", "http")
    if parts and (not parts.hostname or parts.path.strip("/") or parts.query or parts.username):
        raise ImproperlyConfigured("PUBLIC_URL should be a host with no path, like https://desk.example.org")
    return parts


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each) for each in os.environ.get(name, "").replace(",", " ").split()]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name} should list networks, like 10.0.0.0/8,127.0.0.1: {error}"
        ) from None


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "verdicts.sqlite3"}
    if url("DATABASE_URL", "postgres", "postgresql", "sqlite"):
        config = environ.Env.db_url_config(os.environ["DATABASE_URL"].strip())
    if config["ENGINE"].endswith("sqlite3"):
        # A deferred transaction that turns into a write fails at once under contention, whatever the timeout.
        # FULL makes a commit survive a power cut, which a 202 promises.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864"
        config["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 60, "init_command": pragmas}
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
