"""The buttons on a webhook's pages."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from verdicts.models.webhooks import DeliveryStatus
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks import managing
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button, reporting
from verdicts.web.webhooks.pages import address_of, webhook_of
from verdicts.web.wording import counted

_button = button(Action.MANAGE, "webhook", "pk")


@_button
def test(visit: Visit, pk: int) -> str:
    managing.send_test(webhook=webhook_of(visit, pk))
    return "A test message is on its way."


@_button
def pause(visit: Visit, pk: int) -> str:
    managing.pause_webhook(webhook=webhook_of(visit, pk))
    return "The webhook is paused."


@_button
def resume(visit: Visit, pk: int) -> str:
    managing.resume_webhook(webhook=webhook_of(visit, pk))
    return "The webhook is active again."


@require_POST
@in_project(Action.MANAGE)
def rotate(visit: Visit, pk: int) -> HttpResponse:
    managing.rotate_secret(webhook=(webhook := webhook_of(visit, pk)))
    messages.success(visit.request, "The webhook has a new secret.")
    return redirect(address_of(webhook, with_secret=True))


@button(Action.MANAGE, "webhooks")
def delete(visit: Visit, pk: int) -> str:
    managing.delete_webhook(webhook=webhook_of(visit, pk))
    return "The webhook is deleted."


@require_POST
@in_project(Action.MANAGE)
def resend_one(visit: Visit, pk: int, number: int) -> HttpResponse:
    webhook = webhook_of(visit, pk)
    get_object_or_404(webhook.deliveries, pk=number)
    with reporting(visit.request, "The message will be sent again."):
        managing.resend(webhook=webhook, deliveries=webhook.deliveries.filter(pk=number))
        return redirect("delivery", visit.project.slug, pk, number)
    return redirect(address_of(webhook))


@_button
def resend_failed(visit: Visit, pk: int) -> str:
    webhook = webhook_of(visit, pk)
    failed = webhook.deliveries.filter(status=DeliveryStatus.FAILED)
    return f"{counted(managing.resend(webhook=webhook, deliveries=failed), 'message')} will be sent again."
