"""The desk's address as others must write it, and a first request that can be pasted."""

import json
import shlex

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from aggregation.labels import Kind
from verdicts.models import Project

_EXAMPLES: dict[str, dict[str, object]] = {
    Kind.CLAIM: {
        "text": "The ferry runs all year.",
        "evidence": [
            {"label": "supports", "confidence": 0.9, "text": "Sailings are daily, in every season."},
            {"label": "refutes", "confidence": 0.7, "text": "The ferry is laid up in January."},
        ],
    },
    Kind.VIDEO: {
        "text": "Quay camera",
        "frames": [{"time": time, "score": score} for time, score in enumerate((0.97, 0.91, 0.2))],
    },
    Kind.QUESTION: {
        "text": "What is 8 times 9?",
        "candidates": [{"text": "The answer is 72."}, {"text": "Answer: 72"}, {"text": "Answer: 81"}],
    },
}


def public_address(request: HttpRequest, path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def join_link(request: HttpRequest, token: str) -> str:
    return public_address(request, reverse("join", args=[token]))


def curl_line(request: HttpRequest, project: Project, key: str = "$VERDICTS_KEY") -> str:
    address = public_address(request, f"/api/v1/projects/{project.slug}/cases/")
    body = json.dumps({"id": "example-1", **_EXAMPLES[project.kind]})
    parts = [
        f"curl {shlex.quote(address)}",
        f'-H "Authorization: Bearer {key}"',
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(body)}",
    ]
    return " \\\n  ".join(parts)
