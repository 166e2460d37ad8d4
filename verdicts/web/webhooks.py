"""A project's webhooks, the log of one, one message, and their buttons."""

import json
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from verdicts.http import origin
from verdicts.models.webhooks import DeliveryStatus, Topic, Webhook, WebhookStatus
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks import managing
from verdicts.usecases.webhooks.pruning import KEPT_FOR
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button, form_page, posted, refusals_on, reporting
from verdicts.web.paging import page_of
from verdicts.web.wording import counted

_PAGE_SIZE = 25
_SOON = timedelta(seconds=90)
_button = button(Action.MANAGE, "webhook", "pk")


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="URL", widget=forms.URLInput({"placeholder": "https://example.org/hook", "spellcheck": "false"})
    )
    events = forms.MultipleChoiceField(
        label="Send a message when",
        choices=[(topic, topic) for topic in Topic.values],
        widget=forms.CheckboxSelectMultiple,
        initial=Topic.values,
        error_messages={"required": "Choose at least one event."},
    )

    def options(self) -> list[tuple[Any, str]]:
        return list(zip(self["events"], Topic.labels, strict=True))


def _webhook(visit: Visit, pk: int) -> Webhook:
    return get_object_or_404(visit.project.webhooks, pk=pk)


def _address(webhook: Webhook, *, with_secret: bool = False) -> str:
    return reverse(
        "webhook", args=[webhook.project.slug, webhook.pk], query={"secret": "shown"} if with_secret else None
    )


@form_page
@in_project(Action.MANAGE)
def webhooks(visit: Visit) -> HttpResponse:
    form = WebhookForm(posted(visit.request))
    if form.is_valid():
        with refusals_on(form):
            made = managing.create_webhook(
                project=visit.project, origin=origin(visit.request), **form.cleaned_data
            )
            messages.success(
                visit.request, "The webhook is added. Give its secret to the receiver, and send a test."
            )
            return redirect(_address(made, with_secret=True))
    rows = [(each, _counts(each)) for each in visit.project.webhooks.order_by("pk")]
    return visit.render("webhooks/list.html", {"form": form, "webhooks": rows})


@never_cache
@form_page
@in_project(Action.MANAGE)
def webhook(visit: Visit, pk: int) -> HttpResponse:
    webhook, query = _webhook(visit, pk), visit.request.GET
    form = WebhookForm(posted(visit.request), initial={"url": webhook.url, "events": webhook.events})
    if form.is_valid():
        with refusals_on(form):
            managing.change_webhook(webhook=webhook, **form.cleaned_data)
            messages.success(visit.request, "The webhook is saved.")
            return redirect(_address(webhook))
    log = webhook.deliveries.select_related("case").order_by("-pk")
    log = log.only("webhook", "event", "status", "created_at", "due_at", "attempts", "case__external_id")
    status = query.get("status") if query.get("status") in DeliveryStatus.values else None
    context = {
        "webhook": webhook,
        "form": form,
        "counts": _counts(webhook),
        "status": status,
        "page": page_of(query, "page", log.filter(status=status) if status else log, _PAGE_SIZE),
        "kept_days": KEPT_FOR.days,
        "shows_secret": "secret" in query,
        "expects_news": _expects_news(webhook),
    }
    return visit.render("webhooks/webhook.html", context)


@require_safe
@in_project(Action.MANAGE)
def delivery(visit: Visit, pk: int, number: int) -> HttpResponse:
    webhook = _webhook(visit, pk)
    delivery = get_object_or_404(webhook.deliveries, pk=number)
    is_hidden = delivery.case and visit.sight.hides_verdict(delivery.case)
    context = {
        "webhook": webhook,
        "delivery": delivery,
        "attempts": [
            each | {"at": datetime.fromisoformat(each["at"])} for each in reversed(delivery.attempts)
        ],
        "body": None if is_hidden else json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False),
        "expects_news": _expects_news(webhook, pk=number),
    }
    return visit.render("webhooks/delivery.html", context)


@_button
def test(visit: Visit, pk: int) -> str:
    managing.send_test(webhook=_webhook(visit, pk))
    return "A test message is on its way."


@_button
def pause(visit: Visit, pk: int) -> str:
    managing.pause_webhook(webhook=_webhook(visit, pk))
    return "The webhook is paused."


@_button
def resume(visit: Visit, pk: int) -> str:
    managing.resume_webhook(webhook=_webhook(visit, pk))
    return "The webhook is active again."


@require_POST
@in_project(Action.MANAGE)
def rotate(visit: Visit, pk: int) -> HttpResponse:
    managing.rotate_secret(webhook=(webhook := _webhook(visit, pk)))
    messages.success(visit.request, "The webhook has a new secret.")
    return redirect(_address(webhook, with_secret=True))


@button(Action.MANAGE, "webhooks")
def delete(visit: Visit, pk: int) -> str:
    managing.delete_webhook(webhook=_webhook(visit, pk))
    return "The webhook is deleted."


@require_POST
@in_project(Action.MANAGE)
def resend_one(visit: Visit, pk: int, number: int) -> HttpResponse:
    webhook = _webhook(visit, pk)
    get_object_or_404(webhook.deliveries, pk=number)
    with reporting(visit.request, "The message will be sent again."):
        managing.resend(webhook=webhook, deliveries=webhook.deliveries.filter(pk=number))
        return redirect("delivery", visit.project.slug, pk, number)
    return redirect(_address(webhook))


@_button
def resend_failed(visit: Visit, pk: int) -> str:
    webhook = _webhook(visit, pk)
    failed = webhook.deliveries.filter(status=DeliveryStatus.FAILED)
    return f"{counted(managing.resend(webhook=webhook, deliveries=failed), 'message')} will be sent again."


def _counts(webhook: Webhook) -> dict[str, int]:
    return dict.fromkeys(DeliveryStatus.values, 0) | dict(
        webhook.deliveries.values_list("status").annotate(Count("pk"))
    )


def _expects_news(webhook: Webhook, **which: int) -> bool:
    due = webhook.deliveries.filter(due_at__lte=timezone.now() + _SOON, **which)
    return webhook.status == WebhookStatus.ACTIVE and due.exists()
