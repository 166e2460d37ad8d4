"""Sending what is due. Each webhook is leased to one thread at a time, so a slow receiver delays only itself."""

import logging
import time
from datetime import timedelta
from threading import Thread

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from verdicts.models.webhooks import Delivery, Webhook, WebhookStatus
from verdicts.usecases.webhooks.posting import Attempt, post
from verdicts.usecases.webhooks.pruning import prune_now_and_then
from verdicts.usecases.webhooks.retrying import settle_delivery, settle_webhook
from verdicts.usecases.work.leases import LEASE, held, take_lease

MAX_SENDERS = 16
_TURN_SECONDS = 5
_WAIT_SECONDS = 0.2

logger = logging.getLogger(__name__)
_senders: list[Thread] = []


def send_due() -> bool:
    """Start senders for the webhooks that have waited longest, and give them a moment. True while more is due.

    It never waits for a receiver: senders carry on between calls.
    """
    prune_now_and_then()
    _senders[:] = [sender for sender in _senders if sender.is_alive()]
    due = Delivery.objects.filter(webhook=OuterRef("pk"), due_at__lte=timezone.now())
    free = _ready().filter(Exists(due), leased_until__lte=timezone.now()).order_by("leased_until")
    for webhook in free[: max(MAX_SENDERS - len(_senders), 0)]:
        if take_lease(webhook, "leased_until"):
            sender = Thread(target=_take_turn, args=[webhook], name=f"webhook-{webhook.pk}", daemon=True)
            sender.start()
            _senders.append(sender)
    for sender in _senders[:1]:
        sender.join(_WAIT_SECONDS)
    return bool(_senders)


def _ready() -> QuerySet[Webhook]:
    return Webhook.objects.filter(status=WebhookStatus.ACTIVE, resting_until__lte=timezone.now())


def _take_turn(webhook: Webhook) -> None:
    end = time.monotonic() + _TURN_SECONDS
    try:
        while time.monotonic() < end and _send_next(webhook):
            pass
        take_lease(webhook, "leased_until", timedelta())
    except Exception:
        logger.exception("Sending to webhook %s stopped; it resumes when the lease runs out.", webhook.pk)
    finally:
        connection.close()


def _send_next(leased: Webhook) -> bool:
    # Read afresh, since a lead may have paused it or rotated its secret.
    webhook = (_ready() & held(leased, "leased_until")).first()
    delivery = leased.deliveries.filter(due_at__lte=timezone.now()).order_by("due_at", "pk").first()
    return bool(webhook and delivery and _record(leased, delivery, post(webhook, delivery)))


@transaction.atomic
def _record(leased: Webhook, delivery: Delivery, attempt: Attempt) -> bool:
    """Store the outcome and renew the lease. False if the webhook is no longer this sender's."""
    webhook = held(leased, "leased_until").select_for_update(no_key=True).first()
    if webhook is None:
        return False
    settle_delivery(delivery, attempt)
    settle_webhook(webhook, attempt)
    webhook.leased_until = leased.leased_until = timezone.now() + LEASE
    webhook.save()
    delivery.save(update_fields=["status", "failures", "due_at", "attempts"])
    return True
