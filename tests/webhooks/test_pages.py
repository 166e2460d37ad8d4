import pytest

from tests.builders import claim, store
from tests.pages.reading import text_of
from tests.webhooks.receiver import UNUSED_URL, answer, drain, subscribe
from verdicts.models import Delivery, Role, Webhook

PAGE = "/projects/claims/settings/webhooks/"


@pytest.fixture
def lead(browser_as, claims):
    return browser_as(claims, Role.LEAD)


def test_the_secret_is_shown_when_it_is_new_or_asked_for(lead):
    added = lead.post(PAGE, {"url": UNUSED_URL, "events": ["case.reviewed"]}, follow=True)
    webhook = Webhook.objects.get()
    assert webhook.secret in added.text
    assert "no-store" in added["Cache-Control"]
    assert webhook.secret not in lead.get(f"{PAGE}{webhook.pk}/").text + lead.get(PAGE).text
    rotated = lead.post(f"{PAGE}{webhook.pk}/rotate/", follow=True)
    assert Webhook.objects.get().secret in rotated.text
    assert webhook.secret not in rotated.text


def test_a_refused_url_is_explained_and_kept_when_adding_and_when_changing(lead, claims):
    for page in (PAGE, f"{PAGE}{subscribe(claims).pk}/"):
        response = lead.post(page, {"url": "http://127.0.0.2/in", "events": ["case.decided"]})
        assert "private, loopback or reserved" in text_of(response)
        assert 'value="http://127.0.0.2/in"' in response.text
    assert Webhook.objects.get().url == UNUSED_URL


def test_a_webhook_is_changed_paused_resumed_and_deleted(lead, claims):
    page = f"{PAGE}{subscribe(claims).pk}/"
    lead.post(page, {"url": f"{UNUSED_URL}/2", "events": ["case.reviewed"]})
    assert f"{UNUSED_URL}/2 Active case.reviewed 0 waiting" in text_of(lead.get(PAGE))
    assert "New messages are kept" in text_of(lead.post(f"{page}pause/", follow=True))
    assert "resume it first" in text_of(lead.post(f"{page}test/", follow=True))
    assert "Send a test" in text_of(lead.post(f"{page}resume/", follow=True))
    assert "No webhooks yet" in text_of(lead.post(f"{page}delete/", follow=True))


@pytest.mark.django_db(transaction=True)
def test_a_failed_test_shows_its_reply_as_text_and_can_be_resent(lead, claims, receiver):
    page = f"{PAGE}{subscribe(claims, receiver.url).pk}/"
    receiver.answers.append(answer(400, b"<script>no</script>"))
    assert 'id="poller"' in lead.post(f"{page}test/", follow=True).text
    drain()
    assert "1 attempt · HTTP 400" in text_of(lead.get(page, {"status": "failed"}))
    delivery = f"{page}deliveries/{Delivery.objects.get().pk}/"
    assert "&lt;script&gt;no" in lead.get(delivery).text
    for button in (f"{page}resend-failed/", f"{delivery}resend/"):
        assert "will be sent again" in text_of(lead.post(button, follow=True))
        drain()
    assert [each.payload["type"] for each in receiver.messages] == ["webhook.test"] * 3
    assert 'id="poller"' not in lead.get(page).text


@pytest.mark.parametrize(
    ("slug", "role", "status"), [("claims", Role.ANALYST, 403), ("videos", Role.LEAD, 404)]
)
def test_only_a_lead_of_the_project_reaches_its_webhooks(browser_as, claims, videos, slug, role, status):
    page = f"/projects/{slug}/settings/webhooks/{subscribe(claims).pk}/"
    delivery = f"deliveries/{store(claims, claim()).deliveries.get().pk}"
    client = browser_as(claims if slug == "claims" else videos, role)
    buttons = ("test", "pause", "resume", "rotate", "delete", "resend-failed", f"{delivery}/resend")
    responses = [
        client.get(page),
        client.get(f"{page}{delivery}/"),
        *(client.post(f"{page}{each}/") for each in buttons),
    ]
    assert {response.status_code for response in responses} == {status}
