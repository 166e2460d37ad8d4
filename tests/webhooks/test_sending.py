import ssl
from datetime import timedelta

import pytest
import standardwebhooks
import trustme
from django.utils import timezone
from django.utils.http import http_date

from tests.builders import claim, store
from tests.programs import in_threads
from tests.servers import wait_for
from tests.webhooks.receiver import answer, drain, endless, once_released, skip_the_wait, subscribe
from verdicts.models import Delivery, Webhook
from verdicts.usecases.webhooks import managing, posting
from verdicts.usecases.webhooks.pruning import prune
from verdicts.usecases.webhooks.sending import send_due

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def webhook(claims, receiver):
    """It has one message waiting."""
    webhook = subscribe(claims, receiver.url)
    store(claims, claim("naïve ✓"))
    return webhook


def verify(secret, message):
    return standardwebhooks.Webhook(secret).verify(message.body, message.headers)


def sent():
    drain()
    return Delivery.objects.get()


def test_the_official_library_verifies_a_message(webhook, receiver):
    assert sent().status == "delivered"
    [message] = receiver.messages
    assert verify(webhook.secret, message)["data"]["id"] == "naïve ✓"


def test_the_old_secret_verifies_for_a_day_after_rotation(webhook, receiver, claims):
    managing.rotate_secret(webhook=webhook)
    drain()
    Webhook.objects.update(old_secret_expires_at=timezone.now())
    store(claims, claim("later"))
    drain()
    (early, late), new = receiver.messages, Webhook.objects.get().secret
    assert verify(webhook.secret, early) == verify(new, early)
    assert verify(new, late)
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        verify(webhook.secret, late)


def test_the_same_message_is_retried_ever_later_for_days_and_then_fails(webhook, receiver):
    receiver.answers += [answer(500)] * 20
    waits = []
    while due_at := sent().due_at:
        waits.append(due_at - timezone.now())
        skip_the_wait()
    assert waits[:7] == sorted(waits[:7])
    assert sum(waits, timedelta()) > timedelta(days=2)
    assert (sent().status, len(sent().attempts), len(receiver.messages)) == ("failed", 11, 11)
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.messages}) == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_message_for_the_receiver(webhook, receiver, claims, as_date):
    later = timezone.now() + timedelta(hours=1)
    receiver.answers.append(answer(503, Retry_After=http_date(later.timestamp()) if as_date else 3600))
    assert abs(sent().due_at - later) < timedelta(minutes=1)
    store(claims, claim("next"))
    drain()
    assert len(receiver.messages) == 1


@pytest.mark.parametrize("header", ["soon", "-5", "9" * 400, "Mon, 01 Jan 99999 00:00:00 GMT"], ids=len)
def test_a_senseless_retry_after_delays_a_day_at_most(webhook, receiver, header):
    receiver.answers.append(answer(503, Retry_After=header))
    delivery = sent()
    assert len(delivery.attempts) == 1
    assert delivery.due_at <= timezone.now() + timedelta(days=1)


def test_410_switches_the_webhook_off(webhook, receiver, claims):
    receiver.answers.append(answer(410))
    drain()
    store(claims, claim("unheard"))
    assert (sent().status, Webhook.objects.get().status) == ("failed", "off")


def test_five_days_of_failure_switch_the_webhook_off(webhook, receiver):
    Webhook.objects.update(failures=50, failing_since=timezone.now() - timedelta(days=6))
    receiver.answers.append(answer(500))
    assert (sent().status, Webhook.objects.get().status) == ("waiting", "off")


def test_a_paused_webhook_keeps_its_messages_and_sends_them_in_order(webhook, receiver, claims):
    managing.pause_webhook(webhook=webhook)
    store(claims, claim("second"))
    drain()
    assert receiver.messages == []
    managing.resume_webhook(webhook=webhook)
    drain()
    assert [each.payload["data"]["id"] for each in receiver.messages] == ["naïve ✓", "second"]


def test_a_receiver_that_keeps_failing_is_spared_the_backlog(webhook, receiver, claims):
    receiver.answers += [answer(500)] * 30
    store(claims, *(claim(f"c-{number}") for number in range(29)))
    drain()
    assert len(receiver.messages) == 5


def test_a_receiver_that_hangs_up_is_logged_and_retried(webhook, receiver):
    receiver.answers.append(lambda handler: None)
    assert sent().attempts[0]["error"].startswith("The connection failed")
    skip_the_wait()
    assert sent().status == "delivered"


def test_a_redirect_is_a_failure_and_is_not_followed(webhook, receiver, receivers):
    elsewhere = receivers()
    receiver.answers.append(answer(307, Location=elsewhere.url))
    assert (sent().status, sent().attempts[0]["error"]) == ("waiting", "Redirects are not followed.")
    assert elsewhere.messages == []


def test_a_proxy_in_the_environment_is_not_used(webhook, receiver, receivers, monkeypatch):
    proxy = receivers()
    for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url.removesuffix("/hook"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    drain()
    assert (len(receiver.messages), proxy.messages) == (1, [])


@pytest.mark.parametrize(
    ("start", "status"),
    [(b"HTTP/1.1 200 OK\r\nSlow: ", "waiting"), (b"HTTP/1.1 200 OK\r\n\r\n", "delivered")],
)
def test_a_reply_that_trickles_is_cut_off_at_the_deadline(webhook, receiver, monkeypatch, start, status):
    monkeypatch.setattr(posting, "DEADLINE_SECONDS", 2)
    receiver.answers.append(endless(start, b"x", 0.1))
    delivery = sent()
    assert (delivery.status, delivery.attempts[0]["error"]) == (status, "The reply took more than 2 seconds.")


def test_only_the_start_of_an_endless_reply_is_read_and_kept_as_text(webhook, receiver):
    receiver.answers.append(endless(b"HTTP/1.1 200 OK\r\n\r\n\x00\xff", b"x" * 10_000, 0))
    [attempt] = sent().attempts
    assert (attempt["reply"], attempt["error"]) == ("\ufffd\ufffd" + "x" * 1022, None)


def test_a_hanging_receiver_holds_up_neither_aggregation_nor_other_webhooks(
    webhook, receiver, receivers, claims
):
    receiver.answers.append(once_released)
    send_due()
    wait_for(lambda: receiver.messages)
    other = receivers()
    subscribe(claims, other.url)
    assert store(claims, claim("meanwhile")).status == "decided"
    wait_for(lambda: send_due() and other.messages)
    assert not any(each.attempts for each in webhook.deliveries.all())
    receiver.released.set()
    drain()


def test_several_workers_send_each_message_once(webhook, receiver, claims):
    store(claims, *(claim(f"c-{number}") for number in range(30)))
    in_threads(lambda _: drain(), 4)
    drain()
    ids = [each.headers["webhook-id"] for each in receiver.messages]
    assert len(ids) == len(set(ids)) == 31


def test_a_webhook_can_be_deleted_while_a_message_is_under_way(webhook, receiver, caplog):
    receiver.answers.append(once_released)
    wait_for(lambda: send_due() and receiver.messages)
    managing.delete_webhook(webhook=webhook)
    receiver.released.set()
    drain()
    assert (Webhook.objects.count(), Delivery.objects.count(), caplog.text) == (0, 0, "")


@pytest.mark.parametrize(("certified", "status"), [("hooks.test", "delivered"), ("127.0.0.1", "waiting")])
def test_the_checked_address_is_used_while_tls_verifies_the_name(
    claims, receivers, names, monkeypatch, certified, status
):
    authority, serving = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(certified).configure_cert(serving)
    monkeypatch.setattr(posting, "_tls", posting._tls.__wrapped__)
    receiver, names["hooks.test"] = receivers(serving), ["127.0.0.1"]
    host = f"hooks.test:{receiver.server_port}"
    subscribe(claims, f"https://{host}/hook?team=7")
    store(claims, claim())
    with authority.cert_pem.tempfile() as trusted:
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        delivery = sent()
    assert delivery.status == status
    if status == "delivered":
        assert [(each.headers["Host"], each.path) for each in receiver.messages] == [(host, "/hook?team=7")]
    else:
        assert "mismatch" in delivery.attempts[0]["error"]


def test_old_finished_deliveries_and_strays_are_pruned(webhook):
    old = timezone.now() - timedelta(days=31)
    Delivery.objects.update(created_at=old, message_id="waiting")
    webhook.deliveries.create(message_id="recent", status="delivered")
    webhook.deliveries.create(message_id="old", status="failed", created_at=old)
    Delivery.objects.create(webhook_id=webhook.pk + 1, message_id="stray", due_at=old)
    while prune():
        pass
    assert {each.message_id for each in Delivery.objects.all()} == {"waiting", "recent"}
