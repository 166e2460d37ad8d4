"""Writing messages, inside the transaction of the change that they tell of."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from aggregation.text import shorten
from verdicts.models import Case, Review, attach_results
from verdicts.models.bulk import insert_rows
from verdicts.models.webhooks import Delivery, Topic, Webhook, WebhookStatus
from verdicts.usecases.work.wake import SEND_WEBHOOKS, wake_worker

# Standard Webhooks advises small payloads, so a result's lists, which grow with the case, are left to the API.
_RESULT_FIELDS = (
    *("verdict", "strategy", "confidence", "confidence_basis", "agreement", "probability"),
    *("has_conflict", "flags", "counted", "explanation"),
)
_MAX_TEXT = 2000


def announce(cases: Sequence[Case]) -> None:
    """Record the status that each of these saved cases has come to, for the webhooks that ask for it."""
    if {_event(status) for status in {case.status for case in cases}}.isdisjoint(Topic.values):
        return
    listeners: dict[tuple[int, str], list[Webhook]] = defaultdict(list)
    webhooks = Webhook.objects.filter(project__in={case.project_id for case in cases})
    for webhook in webhooks.exclude(status=WebhookStatus.OFF).select_related("project"):
        for event in webhook.events:
            listeners[webhook.project_id, event].append(webhook)
    if heard := listeners and [case for case in cases if (case.project_id, _event(case.status)) in listeners]:
        columns = ("webhook", "case", "message_id", "event", "created_at", "due_at", "body")
        insert_rows(Delivery, columns, _rows(heard, listeners))
        wake_worker(SEND_WEBHOOKS)


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def write_body(event: str, at: datetime, data: dict[str, Any]) -> str:
    payload = {"type": event, "timestamp": stamp(at), "data": data}
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":"))


def stamp(at: datetime) -> str:
    return at.isoformat().replace("+00:00", "Z")


def _event(status: str) -> str:
    return f"case.{status}"


def _rows(cases: list[Case], listeners: dict[tuple[int, str], list[Webhook]]) -> Iterator[tuple[Any, ...]]:
    now = timezone.now()
    attach_results(cases)
    # Only the decision that stands is read, so a first review stays unseen until its second.
    reviews = Review.objects.select_related("by").in_bulk(
        [case.review_id for case in cases if case.review_id]
    )
    addresses = {webhook: _addresses(webhook) for group in listeners.values() for webhook in group}
    for case in cases:
        event, standing = _event(case.status), _standing(case, reviews.get(case.review_id))
        for webhook in listeners[case.project_id, event]:
            links = {name: f"{start}{case.pk}/" for name, start in addresses[webhook].items()}
            data = {"project": webhook.project.slug, "id": case.external_id, **links, **standing}
            yield webhook.pk, case.pk, new_message_id(), event, now, now, write_body(event, now, data)


def _addresses(webhook: Webhook) -> dict[str, str]:
    """What a case's number follows, in the API and in a browser."""
    origin = settings.PUBLIC_URL or webhook.origin
    return {
        name: origin + reverse(route, args=[webhook.project.slug])
        for name, route in (("url", "api-cases"), ("page", "case-list"))
    }


def _standing(case: Case, review: Review | None) -> dict[str, Any]:
    result = case.latest_result.data if case.latest_result else None
    return {
        "status": case.status,
        "revision": case.revision,
        "final_verdict": _bounded((review.verdict or None) if review else case.full_verdict),
        "review_reasons": case.review_reasons,
        "review": _review(review) if review else None,
        "result": {name: _bounded(result.get(name)) for name in _RESULT_FIELDS} if result else None,
    }


def _review(review: Review) -> dict[str, Any]:
    return {
        "verdict": _bounded(review.verdict) or None,
        "typed": _bounded(review.typed) or None,
        "rating": review.rating or None,
        "note": _bounded(review.note),
        "overrules": review.overrules,
        "by": review.author,
        "at": stamp(review.created_at),
    }


def _bounded(value: object) -> object:
    return shorten(value, _MAX_TEXT) if isinstance(value, str) else value
