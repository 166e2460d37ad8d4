"""The buttons on a webhook's pages."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from verdicts.models.webhooks import DeliveryStatus, Webhook
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks import managing
from verdicts.web.access import View, Visit, in_project
from verdicts.web.managing.forms import sentence
from verdicts.web.webhooks.pages import address_of
from verdicts.web.wording import counted


def _button(act: Callable[..., tuple[str, HttpResponse]]) -> View:
    """`act` is given the webhook, and gives what to tell the lead and where to go."""

    @require_POST
    @in_project(Action.MANAGE)
    @wraps(act)
    def view(visit: Visit, pk: int, **arguments: int) -> HttpResponse:
        webhook = get_object_or_404(visit.project.webhooks, pk=pk)
        try:
            message, response = act(webhook, **arguments)
        except Conflict as error:
            messages.error(visit.request, sentence(error.problems[0].message))
            return redirect(address_of(webhook))
        messages.success(visit.request, message)
        return response

    return view


@_button
def test(webhook: Webhook) -> tuple[str, HttpResponse]:
    managing.send_test(webhook=webhook)
    return "A test message is on its way.", redirect(address_of(webhook))


@_button
def pause(webhook: Webhook) -> tuple[str, HttpResponse]:
    managing.pause_webhook(webhook=webhook)
    return "The webhook is paused.", redirect(address_of(webhook))


@_button
def resume(webhook: Webhook) -> tuple[str, HttpResponse]:
    managing.resume_webhook(webhook=webhook)
    return "The webhook is active again.", redirect(address_of(webhook))


@_button
def rotate(webhook: Webhook) -> tuple[str, HttpResponse]:
    managing.rotate_secret(webhook=webhook)
    return "The webhook has a new secret.", redirect(address_of(webhook, with_secret=True))


@_button
def delete(webhook: Webhook) -> tuple[str, HttpResponse]:
    managing.delete_webhook(webhook=webhook)
    return "The webhook is deleted.", redirect("webhooks", webhook.project.slug)


@_button
def resend_one(webhook: Webhook, number: int) -> tuple[str, HttpResponse]:
    get_object_or_404(webhook.deliveries, pk=number)
    managing.resend(webhook=webhook, deliveries=webhook.deliveries.filter(pk=number))
    return "The message will be sent again.", redirect("delivery", webhook.project.slug, webhook.pk, number)


@_button
def resend_failed(webhook: Webhook) -> tuple[str, HttpResponse]:
    count = managing.resend(
        webhook=webhook, deliveries=webhook.deliveries.filter(status=DeliveryStatus.FAILED)
    )
    return f"{counted(count, 'message')} will be sent again.", redirect(address_of(webhook))
