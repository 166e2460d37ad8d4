from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from verdicts.api.base import ProjectView
from verdicts.api.case_serializers import OptionalText
from verdicts.api.cases import Paging
from verdicts.api.schema import IN_A_PROJECT, WITH_A_BODY, errors
from verdicts.http import origin
from verdicts.models.webhooks import TEST_EVENT, Delivery, DeliveryStatus, Topic, Webhook, WebhookStatus
from verdicts.usecases.people.access import Action
from verdicts.usecases.webhooks.managing import create_webhook, delete_webhook, resend


class WebhookSerializer(serializers.Serializer[Webhook]):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(help_text="Where messages are posted.")
    events = serializers.ListField(
        child=serializers.ChoiceField(Topic.values), default=Topic.values, help_text="All, if left out."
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
        if webhook := self.project.webhooks.filter(pk=pk).first():
            return webhook
        raise Http404("There is no such webhook.")


class WebhooksView(ManagingView):
    @extend_schema(
        operation_id="list_webhooks", responses={200: WebhookListSerializer, **errors(*IN_A_PROJECT)}
    )
    def get(self, request: Request, slug: str) -> Response:
        """The project's webhooks, without their secrets."""
        return Response(
            WebhookListSerializer({"results": self.project.webhooks.order_by("pk"), "next": None}).data
        )

    @extend_schema(
        operation_id="create_webhook",
        request=WebhookSerializer,
        responses={201: CreatedWebhookSerializer, **errors(409, *WITH_A_BODY, *IN_A_PROJECT)},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Have messages posted to a URL, signed as Standard Webhooks specifies."""
        fields = self.checked(WebhookSerializer, self.body)
        webhook = create_webhook(project=self.project, origin=origin(request), **fields)
        return Response(CreatedWebhookSerializer(webhook).data, 201)


class WebhookView(ManagingView):
    @extend_schema(operation_id="delete_webhook", responses={204: None, **errors(*IN_A_PROJECT)})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a webhook, with its log and the messages that are waiting."""
        delete_webhook(webhook=self.webhook(pk))
        return Response(status=204)


class DeliveriesView(ManagingView):
    @extend_schema(
        operation_id="list_deliveries",
        parameters=[DeliveryOptions],
        responses={200: DeliveryPageSerializer, **errors(400, *IN_A_PROJECT)},
    )
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A webhook's messages with their attempts, newest first."""
        options = self.parameters(DeliveryOptions)
        size, cursor = options.pop("page_size"), options.pop("cursor")
        log = self.webhook(pk).deliveries.filter(**options).order_by("-pk")
        found, link = list((log.filter(pk__lt=cursor) if cursor else log)[: size + 1]), None
        if len(found) > size:
            link = replace_query_param(
                origin(request) + request.get_full_path(), "cursor", found[size - 1].pk
            )
        return Response(DeliveryPageSerializer({"results": found[:size], "next": link}).data)


class ResendView(ManagingView):
    @extend_schema(
        operation_id="resend_delivery",
        request=None,
        responses={202: DeliverySerializer, **errors(409, *IN_A_PROJECT)},
    )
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
