"""What an attempt means for its message and for its webhook."""

import random
from datetime import timedelta
from http import HTTPStatus

from django.utils import timezone

from aggregation.text import clean_text
from verdicts.models.webhooks import TEST_EVENT, Delivery, DeliveryStatus, Webhook, WebhookStatus
from verdicts.usecases.webhooks.messages import stamp
from verdicts.usecases.webhooks.posting import Attempt

# The waits between a message's attempts: about three days in all.
BACK_OFF = (
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (1, 5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
GIVE_UP_AFTER = timedelta(days=5)
_JITTER = 0.2
_KEPT_ATTEMPTS = 30
_FAILURES_BEFORE_REST = 5
_LONGEST_REST_SECONDS = 60
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


def settle_delivery(delivery: Delivery, attempt: Attempt) -> None:
    entry = {
        "at": stamp(attempt.at),
        "seconds": round(attempt.seconds, 3),
        "status_code": attempt.status_code,
        "reply": clean_text(attempt.reply.decode(errors="replace")),
        "error": attempt.error or None,
    }
    delivery.attempts = [*delivery.attempts, entry][-_KEPT_ATTEMPTS:]
    if attempt.succeeded:
        delivery.status, delivery.due_at = DeliveryStatus.DELIVERED, None
    elif delivery.failures >= len(BACK_OFF) or delivery.event == TEST_EVENT or _is_gone(attempt):
        delivery.status, delivery.due_at = DeliveryStatus.FAILED, None
    else:
        wait = BACK_OFF[delivery.failures] * random.uniform(1 - _JITTER, 1 + _JITTER)
        delivery.due_at = timezone.now() + max(wait, attempt.retry_after)
        delivery.failures += 1


def settle_webhook(webhook: Webhook, attempt: Attempt) -> None:
    if attempt.succeeded:
        webhook.failures, webhook.failing_since = 0, None
        return
    webhook.failures += 1
    webhook.failing_since = webhook.failing_since or attempt.at
    webhook.resting_until = timezone.now() + max(_rest(webhook.failures, attempt), attempt.retry_after)
    if _is_gone(attempt):
        webhook.status, webhook.off_reason = WebhookStatus.OFF, "The receiver answered 410 Gone."
    elif webhook.failures > len(BACK_OFF) and attempt.at - webhook.failing_since > GIVE_UP_AFTER:
        webhook.status = WebhookStatus.OFF
        webhook.off_reason = f"Every attempt failed for {GIVE_UP_AFTER.days} days."


def _rest(failures: int, attempt: Attempt) -> timedelta:
    """A receiver that is down is tried now and then, not with its whole backlog. A lone failure delays nothing."""
    if failures < _FAILURES_BEFORE_REST and attempt.status_code not in _OVERLOADED:
        return timedelta()
    return timedelta(seconds=min(failures, _LONGEST_REST_SECONDS))


def _is_gone(attempt: Attempt) -> bool:
    return attempt.status_code == HTTPStatus.GONE
