from typing import Any

from django.http import Http404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, found
from verdicts.api.case_serializers import OptionalText
from verdicts.api.cases import Paging
from verdicts.api.schema import operation
from verdicts.http import origin
from verdicts.models.webhooks import TEST_EVENT, Delivery, DeliveryStatus, Topic, Webhook, WebhookStatus
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks.managing import create_webhook, delete_webhook, resend


class WebhookSerializer(serializers.Serializer[Webhook]):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(help_text="Where messages are posted.")
    events = serializers.ListField(
        child=serializers.ChoiceField(Topic.values),
        # A receiver that was written before cases could be deferred must not be sent an event that it does not know.
        default=[topic for topic in Topic.values if topic != Topic.DEFERRED],
        help_text="All but `case.deferred`, if left out.",
    )
    status = serializers.ChoiceField(WebhookStatus.values, read_only=True)
    off_reason = OptionalText(read_only=True, help_text="Why the desk switched it off.")
    created_at = serializers.DateTimeField(read_only=True)


class CreatedWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="Verifies signatures. The API gives it only here.")


class WebhookListSerializer(serializers.Serializer[dict[str, Any]]):
    results = WebhookSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Null: all webhooks come at once.")


class AttemptSerializer(serializers.Serializer[dict[str, Any]]):
    at = serializers.DateTimeField()
    seconds = serializers.FloatField()
    status_code = serializers.IntegerField(allow_null=True)
    reply = serializers.CharField(help_text="The start of the receiver's reply.")
    error = serializers.CharField(allow_null=True)


class DeliverySerializer(serializers.Serializer[Delivery]):
    id = serializers.IntegerField()
    message_id = serializers.CharField(help_text="Sent as `webhook-id`.")
    event = serializers.ChoiceField([*Topic.values, TEST_EVENT])
    status = serializers.ChoiceField(DeliveryStatus.values)
    created_at = serializers.DateTimeField()
    due_at = serializers.DateTimeField(allow_null=True, help_text="It is not tried again before this.")
    attempts = AttemptSerializer(many=True)
    body = serializers.CharField(help_text="The JSON text that is signed and sent.")


class DeliveryPageSerializer(serializers.Serializer[dict[str, Any]]):
    results = DeliverySerializer(many=True)
    next = serializers.URLField(allow_null=True)


class DeliveryOptions(Paging):
    status = serializers.ChoiceField(DeliveryStatus.values, required=False)


class ManagingView(ProjectView):
    needs = dict.fromkeys(("GET", "POST", "DELETE"), Action.MANAGE)

    def webhook(self, pk: int) -> Webhook:
        return found(self.project.webhooks.filter(pk=pk), "There is no such webhook.")


class WebhooksView(ManagingView):
    @operation("list_webhooks", {200: WebhookListSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The project's webhooks, without their secrets."""
        return Response(
            WebhookListSerializer({"results": self.project.webhooks.order_by("pk"), "next": None}).data
        )

    @operation("create_webhook", {201: CreatedWebhookSerializer}, body=WebhookSerializer, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Have messages posted to a URL, signed as Standard Webhooks specifies."""
        fields = self.checked(WebhookSerializer, self.body)
        webhook = create_webhook(project=self.project, origin=origin(request), **fields)
        return Response(CreatedWebhookSerializer(webhook).data, 201)


class WebhookView(ManagingView):
    @operation("delete_webhook", {204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a webhook, with its log and the messages that are waiting."""
        delete_webhook(webhook=self.webhook(pk))
        return Response(status=204)


class DeliveriesView(ManagingView):
    @operation("list_deliveries", {200: DeliveryPageSerializer}, query=[DeliveryOptions])
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A webhook's messages with their attempts, newest first."""
        options = self.parameters(DeliveryOptions)
        size, cursor = options.pop("page_size"), options.pop("cursor")
        log = self.webhook(pk).deliveries.filter(**options).order_by("-pk")
        rows = list((log.filter(pk__lt=cursor) if cursor else log)[: size + 1])
        link = self.link_from(rows[size - 1].pk) if len(rows) > size else None
        return Response(DeliveryPageSerializer({"results": rows[:size], "next": link}).data)


class ResendView(ManagingView):
    @operation("resend_delivery", {202: DeliverySerializer}, refusals=[409])
    def post(self, request: Request, slug: str, pk: int, delivery: int) -> Response:
        """Send a message again, with the same `webhook-id` and body."""
        webhook = self.webhook(pk)
        chosen = webhook.deliveries.filter(pk=delivery)
        if not resend(webhook=webhook, deliveries=chosen):
            raise Http404("There is no such delivery.")
        return Response(DeliverySerializer(chosen.get()).data, 202)


routes = [
    path("webhooks/", WebhooksView.as_view(), name="api-webhooks"),
    path("webhooks/<int:pk>/", WebhookView.as_view(), name="api-webhook"),
    path("webhooks/<int:pk>/deliveries/", DeliveriesView.as_view(), name="api-deliveries"),
    path("webhooks/<int:pk>/deliveries/<int:delivery>/resend/", ResendView.as_view(), name="api-resend"),
]
