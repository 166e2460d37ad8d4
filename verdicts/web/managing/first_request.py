"""The desk's address as others must write it, and a first request that can be pasted."""

import json
import shlex

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from verdicts.models import Project


def public_address(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def join_link(request: HttpRequest, token: str) -> str:
    return public_address(request, reverse("join", args=[token]))


def curl_line(request: HttpRequest, project: Project, key: str = "$VERDICTS_KEY") -> str:
    address = public_address(request, f"/api/v1/projects/{project.slug}/cases/")
    body = json.dumps({"id": "example-1", **project.desk_kind.example})
    parts = [
        f"curl {shlex.quote(address)}",
        f'-H "Authorization: Bearer {key}"',
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return " \\\n  ".join(parts)
