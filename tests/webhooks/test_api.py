import pytest

from tests.builders import claim, store
from tests.webhooks.receiver import UNUSED_URL, answer, drain, subscribe
from verdicts.models import Delivery, Role, Webhook
from verdicts.usecases.webhooks.managing import pause_webhook

WEBHOOKS = "/api/v1/projects/claims/webhooks/"


def test_a_webhook_is_created_listed_without_its_secret_and_deleted(api, claims):
    made = api.post(WEBHOOKS, {"url": UNUSED_URL}).json()
    assert made.pop("secret").startswith("whsec_")
    assert made["events"] == ["case.decided", "case.needs_review", "case.reviewed"]
    assert api.get(WEBHOOKS).json()["results"] == [made]
    store(claims, claim())
    assert api.delete(f"{WEBHOOKS}{made['id']}/").status_code == 204
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "required"),
        ({"url": "http://127.0.0.2/"}, "VERDICTS_WEBHOOK_ALLOW"),
        ({"url": UNUSED_URL, "events": []}, "one or more"),
        ({"url": UNUSED_URL, "events": ["decided"]}, "decided"),
    ],
)
def test_a_bad_webhook_is_refused_with_the_cause(api, claims, body, cause):
    response = api.post(WEBHOOKS, body)
    assert (response.status_code, Webhook.objects.count()) == (400, 0)
    assert cause in response.text


def test_a_project_has_ten_webhooks_at_most(api, claims):
    assert [api.post(WEBHOOKS, {"url": UNUSED_URL}).status_code for _ in range(11)] == [201] * 10 + [409]


def test_the_log_is_paged_newest_first_and_filtered(api, claims):
    log = f"{WEBHOOKS}{subscribe(claims).pk}/deliveries/"
    store(claims, claim("a"), claim("b"), claim("c"))
    first = api.get(log, {"page_size": 2}).json()
    second = api.get(first["next"]).json()
    assert [each["id"] for each in first["results"] + second["results"]] == [
        each.pk for each in Delivery.objects.order_by("-pk")
    ]
    assert second["next"] is None
    assert api.get(log, {"status": "failed"}).json()["results"] == []


@pytest.mark.django_db(transaction=True)
def test_a_message_is_resent_as_it_was_unless_the_webhook_is_paused(api, claims, receiver):
    webhook = subscribe(claims, receiver.url)
    receiver.answers.append(answer(500, b"Try later"))
    store(claims, claim())
    drain()
    log = f"{WEBHOOKS}{webhook.pk}/deliveries/"
    resend = f"{log}{Delivery.objects.get().pk}/resend/"
    assert api.post(resend).status_code == 202
    drain()
    [shown] = api.get(log).json()["results"]
    assert [(each["status_code"], each["reply"]) for each in shown["attempts"]] == [
        (500, "Try later"),
        (200, "ok"),
    ]
    assert {(each.headers["webhook-id"], each.body.decode()) for each in receiver.messages} == {
        (shown["message_id"], shown["body"])
    }
    pause_webhook(webhook=webhook)
    assert api.post(resend).status_code == 409


def test_only_a_lead_of_the_project_reaches_its_webhooks(api_as, claims, videos):
    webhook, own = subscribe(claims), subscribe(videos)
    store(claims, claim())
    resend = f"deliveries/{Delivery.objects.get().pk}/resend/"
    analyst, outsider = api_as(claims, Role.ANALYST, "analyst"), api_as(videos)
    assert analyst.get(WEBHOOKS).status_code == analyst.post(WEBHOOKS, {"url": UNUSED_URL}).status_code == 403
    for method, path in (("delete", ""), ("get", "deliveries/"), ("post", resend)):
        assert getattr(analyst, method)(f"{WEBHOOKS}{webhook.pk}/{path}").status_code == 403
        assert (
            getattr(outsider, method)(f"/api/v1/projects/videos/webhooks/{webhook.pk}/{path}").status_code
            == 404
        )
    assert outsider.post(f"/api/v1/projects/videos/webhooks/{own.pk}/{resend}").status_code == 404
