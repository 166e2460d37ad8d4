"""Keeping the delivery log short."""

import time
from datetime import timedelta

from django.utils import timezone

from verdicts.models.webhooks import Delivery, DeliveryStatus, Webhook

KEPT_FOR = timedelta(days=30)
_BATCH = 2000
_EVERY_SECONDS = 3600

_next_time = 0.0


def prune_now_and_then() -> None:
    global _next_time
    if time.monotonic() >= _next_time and not prune():
        _next_time = time.monotonic() + _EVERY_SECONDS


def prune() -> bool:
    """Delete a batch of old finished deliveries, and of those whose webhook is gone. False if there was none."""
    webhooks = Webhook.objects.all()
    old = Delivery.objects.filter(
        webhook__in=webhooks,
        status__in=[DeliveryStatus.DELIVERED, DeliveryStatus.FAILED],
        created_at__lt=timezone.now() - KEPT_FOR,
    )
    strays = Delivery.objects.filter(due_at__isnull=False).exclude(webhook__in=webhooks)
    for deliveries in (old, strays):
        if rows := list(deliveries.values_list("pk", flat=True)[:_BATCH]):
            deliveries.filter(pk__in=rows).delete()
            return True
    return False
