"""What a lead does with webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from aggregation.errors import InvalidInput
from verdicts.models import Project
from verdicts.models.webhooks import TEST_EVENT, Delivery, DeliveryStatus, Topic, Webhook, WebhookStatus
from verdicts.usecases.errors import Conflict
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.webhooks.guard import check_target
from verdicts.usecases.webhooks.messages import new_message_id, write_body
from verdicts.usecases.work.wake import SEND_WEBHOOKS, wake_worker

MAX_WEBHOOKS = 10
OLD_SECRET_LASTS = timedelta(days=1)


def create_webhook(*, project: Project, url: str, events: Collection[str], origin: str) -> Webhook:
    check_target(url)
    with transaction.atomic():
        lock_project(project)
        if project.webhooks.count() >= MAX_WEBHOOKS:
            raise Conflict.at("", f"a project can have {MAX_WEBHOOKS} webhooks; delete one first")
        return project.webhooks.create(url=url, events=_topics(events), origin=origin, secret=_new_secret())


def change_webhook(*, webhook: Webhook, url: str, events: Collection[str]) -> None:
    """Messages that are waiting go to the new URL."""
    if url != webhook.url:
        check_target(url)
    _row(webhook).update(url=url, events=_topics(events))
    if url != webhook.url:
        _start_afresh(webhook)


def pause_webhook(*, webhook: Webhook) -> None:
    _row(webhook).filter(status=WebhookStatus.ACTIVE).update(status=WebhookStatus.PAUSED)


def resume_webhook(*, webhook: Webhook) -> None:
    _row(webhook).update(status=WebhookStatus.ACTIVE, off_reason="")
    _start_afresh(webhook)


@transaction.atomic
def delete_webhook(*, webhook: Webhook) -> None:
    # Locked before its deliveries, in the same order as a sender takes them.
    for locked in _row(webhook).select_for_update():
        locked.delete()


def rotate_secret(*, webhook: Webhook) -> None:
    """For a while messages are signed with both secrets, so that the receiver can change over without a gap."""
    _row(webhook).update(
        old_secret=F("secret"), old_secret_expires_at=timezone.now() + OLD_SECRET_LASTS, secret=_new_secret()
    )


def send_test(*, webhook: Webhook) -> None:
    _send_now(webhook)
    body = write_body(TEST_EVENT, timezone.now(), {"project": webhook.project.slug})
    # Due since before any other message, which puts it ahead of a backlog.
    webhook.deliveries.create(
        message_id=new_message_id(), event=TEST_EVENT, due_at=webhook.created_at, body=body
    )
    wake_worker(SEND_WEBHOOKS)


@transaction.atomic
def resend(*, webhook: Webhook, deliveries: QuerySet[Delivery]) -> int:
    """Send the same messages again, with their ids and a new round of retries. Gives how many."""
    _send_now(webhook)
    wake_worker(SEND_WEBHOOKS)
    return deliveries.update(status=DeliveryStatus.WAITING, failures=0, due_at=F("created_at"))


def _send_now(webhook: Webhook) -> None:
    if not _row(webhook).filter(status=WebhookStatus.ACTIVE).update(resting_until=timezone.now()):
        raise Conflict.at("", f"this webhook is {webhook.status}; resume it first")


def _start_afresh(webhook: Webhook) -> None:
    _row(webhook).update(failures=0, failing_since=None, resting_until=timezone.now())
    wake_worker(SEND_WEBHOOKS)


def _row(webhook: Webhook) -> QuerySet[Webhook]:
    """Changes name their columns, since a sender writes to the same row."""
    return Webhook.objects.filter(pk=webhook.pk)


def _topics(events: Collection[str]) -> tuple[str, ...]:
    if not events or not set(events) <= set(Topic.values):
        raise InvalidInput.at("events", f"choose one or more of {', '.join(Topic.values)}")
    return tuple(topic for topic in Topic.values if topic in events)


def _new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
