"""A project's webhooks, the log of one, and one message."""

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
from django.views.decorators.http import require_safe

from verdicts.http import origin
from verdicts.models.webhooks import DeliveryStatus, Topic, Webhook, WebhookStatus
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks.managing import change_webhook, create_webhook
from verdicts.usecases.webhooks.pruning import KEPT_FOR
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import form_page, posted, refusals_on
from verdicts.web.paging import page_of

_PAGE_SIZE = 25
_SOON = timedelta(seconds=90)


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


def webhook_of(visit: Visit, pk: int) -> Webhook:
    return get_object_or_404(visit.project.webhooks, pk=pk)


def address_of(webhook: Webhook, *, with_secret: bool = False) -> str:
    return reverse(
        "webhook", args=[webhook.project.slug, webhook.pk], query={"secret": "shown"} if with_secret else None
    )


@form_page
@in_project(Action.MANAGE)
def webhooks(visit: Visit) -> HttpResponse:
    form = WebhookForm(posted(visit.request))
    if form.is_valid():
        with refusals_on(form):
            made = create_webhook(project=visit.project, origin=origin(visit.request), **form.cleaned_data)
            messages.success(
                visit.request, "The webhook is added. Give its secret to the receiver, and send a test."
            )
            return redirect(address_of(made, with_secret=True))
    rows = [(each, _counts(each)) for each in visit.project.webhooks.order_by("pk")]
    return visit.render("webhooks/list.html", {"form": form, "webhooks": rows})


@never_cache
@form_page
@in_project(Action.MANAGE)
def webhook(visit: Visit, pk: int) -> HttpResponse:
    webhook, query = webhook_of(visit, pk), visit.request.GET
    form = WebhookForm(posted(visit.request), initial={"url": webhook.url, "events": webhook.events})
    if form.is_valid():
        with refusals_on(form):
            change_webhook(webhook=webhook, **form.cleaned_data)
            messages.success(visit.request, "The webhook is saved.")
            return redirect(address_of(webhook))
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
    webhook = webhook_of(visit, pk)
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


def _counts(webhook: Webhook) -> dict[str, int]:
    return dict.fromkeys(DeliveryStatus.values, 0) | dict(
        webhook.deliveries.values_list("status").annotate(Count("pk"))
    )


def _expects_news(webhook: Webhook, **which: int) -> bool:
    due = webhook.deliveries.filter(due_at__lte=timezone.now() + _SOON, **which)
    return webhook.status == WebhookStatus.ACTIVE and due.exists()
