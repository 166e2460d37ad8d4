"""An invitation's link, and a first request that can be pasted."""

import json
import shlex

from django.http import HttpRequest
from django.urls import reverse

from verdicts.http import origin
from verdicts.models import Project


def join_link(request: HttpRequest, token: str) -> str:
    return origin(request) + reverse("join", args=[token])


def curl_line(request: HttpRequest, project: Project, key: str = "$VERDICTS_KEY") -> str:
    address = origin(request) + reverse("api-cases", args=[project.slug])
    body = json.dumps({"id": "example-1", **project.desk_kind.example})
    parts = [
        f"curl {shlex.quote(address)}",
        f'-H "Authorization: Bearer {key}"',
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return " \\\n  ".join(parts)
