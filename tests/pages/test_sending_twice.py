"""The server's side of a double click. The tests commit, since a form counts as sent once its work has."""

import re
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.db.models import F
from django.test import Client
from django.urls import reverse

from tests.builders import PASSWORD, make_person, store
from tests.pages.reading import case_url
from tests.pages.reviewing import doubtful, hidden_fields, signed_in
from tests.programs import in_threads
from verdicts.models import ApiKey, Event, EventKind, Review, Role, Submission, Upload, User
from verdicts.models.webhooks import Topic
from verdicts.usecases.review.queue import release_lease, renew_lease
from verdicts.web.once import ledger

pytestmark = pytest.mark.django_db(transaction=True)

KEYS = "/projects/claims/settings/keys/"
KEY = {"name": "pipeline", "role": "ingest"}


@pytest.fixture
def lead(claims):
    return signed_in("lea", claims, Role.LEAD)


def drawn(client, path):
    page = client.get(path)
    return hidden_fields(page) | {"form_token": re.findall(r'name="form_token" value="(\w+)', page.text)[-1]}


def twin_of(client):
    """The same browser, which has not yet had the first reply."""
    twin = Client()
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin


def secret_in(page):
    return re.search(r"vd_[\w-]{40,}", page.text)[0]


def comments():
    return list(Event.objects.filter(kind=EventKind.COMMENTED).order_by("pk").values_list("note", flat=True))


def test_sendings_at_once_make_one_key_which_all_are_shown_and_no_row_holds(lead):
    form = drawn(lead, KEYS) | KEY
    pages = in_threads(lambda _: twin_of(lead).post(KEYS, form), 6)

    [secret] = {secret_in(page) for page in pages}
    assert ApiKey.objects.count() == 1
    assert all("no-store" in page["Cache-Control"] for page in pages)
    stored = str(list(Submission.objects.values()))
    assert secret not in stored
    assert form["form_token"] not in stored


def test_a_repeat_is_told_what_the_first_did(lead):
    path = "/projects/claims/settings/policy/"
    fields = lead.get(path).context["form"]
    form = {each.html_name: each.value() for each in fields if each.value() not in (None, False)}
    form |= drawn(lead, path) | {"second_review": "on", "then": "save"}
    twin = twin_of(lead)

    for client in (lead, twin):
        assert "Version 2 is in force" in client.post(path, form, follow=True).text


def test_a_repeated_decision_leads_to_the_same_next_case(lead, claims):
    first, _ = store(claims, doubtful("a")), store(claims, doubtful("b"))
    form = drawn(lead, case_url(first)) | {"confirm": "SUPPORTED"}
    replies = in_threads(lambda _: twin_of(lead).post(f"{case_url(first, 'decide-case')}?queue=1", form), 3)

    assert len({reply["Location"] for reply in replies}) == 1
    assert (Review.objects.count(), claims.cases.filter(lease_holder__isnull=False).count()) == (1, 1)


def test_a_repeat_gets_the_sign_in_that_the_first_was_given(client):
    make_person("ana")
    form = drawn(client, "/sign-in/") | {"username": "ana", "password": PASSWORD}
    twin = twin_of(client)
    client.post("/sign-in/", form)
    change = {"old_password": PASSWORD, "new_password1": "quite-another", "new_password2": "quite-another"}
    twin.post("/sign-in/", form)
    assert twin.session.session_key == client.session.session_key

    form = drawn(client, reverse("password")) | change
    client.post(reverse("password"), form)
    assert "Your password is changed" in twin.post(reverse("password"), form, follow=True).text


def test_other_content_another_button_a_new_drawing_and_no_token_all_act(lead, claims):
    case = store(claims, doubtful())
    form, path = drawn(lead, case_url(case)), case_url(case, "comment-on-case")
    for note in "aabba":
        lead.post(path, form | {"note": note})
    lead.post(case_url(case, "flag-case"), form | {"note": "a"})
    lead.post(path, drawn(lead, case_url(case)) | {"note": "a"})
    for _ in range(2):
        lead.post(path, {"note": "c"})

    assert comments() == list("abaacc")
    assert Event.objects.filter(kind=EventKind.FLAGGED).count() == 1


def test_files_are_told_apart_by_their_content_and_stored_whole(lead):
    path = "/projects/claims/import/"
    form = drawn(lead, path)
    for content in (b"id,claim\n1,a\n", b"id,claim\n1,a\n", b"id,claim\n1,b\n"):
        lead.post(path, form | {"file": SimpleUploadedFile("cases.csv", content)})

    stored = [Path(upload.file.path).read_bytes() for upload in Upload.objects.order_by("pk")]
    assert stored == [b"id,claim\n1,a\n", b"id,claim\n1,b\n"]


def test_a_refused_form_acts_once_its_obstacle_is_gone(lead, claims):
    case, ben = store(claims, doubtful()), make_person("ben", claims)
    form = drawn(lead, case_url(case)) | {"confirm": "SUPPORTED"}
    renew_lease(case=case, user=ben)
    assert lead.post(case_url(case, "decide-case"), form).status_code == 409
    release_lease(case=case, user=ben)

    lead.post(case_url(case, "decide-case"), form)

    assert Review.objects.count() == 1


def test_a_form_that_stored_nothing_leaves_no_record(lead):
    assert lead.post(KEYS, drawn(lead, KEYS) | {"name": ""}).status_code == 200
    assert not Submission.objects.exists()


def test_the_queue_serves_afresh_from_a_page_that_was_gone_back_to(lead, claims):
    first, second = store(claims, doubtful("a")), store(claims, doubtful("b"))
    path = "/projects/claims/queue/"
    form = drawn(lead, path)
    assert lead.post(path, form)["Location"].startswith(case_url(first))
    release_lease(case=first, user=User.objects.get(username="lea"))
    renew_lease(case=first, user=make_person("ben", claims))

    assert lead.post(path, form)["Location"].startswith(case_url(second))


@pytest.mark.parametrize("since", ["signed out", "ten minutes"])
def test_a_late_repeat_neither_acts_nor_shows_the_key(lead, since):
    form, twin = drawn(lead, KEYS) | KEY, twin_of(lead)
    lead.post(KEYS, form)
    if since == "signed out":
        lead.post("/sign-out/", drawn(lead, "/"))
    else:
        Submission.objects.update(answered_at=F("answered_at") - ledger.REPLY_KEPT_FOR)

    page = twin.post(KEYS, form, headers={"Referer": f"http://testserver{KEYS}"})

    assert (page.status_code, ApiKey.objects.count()) == (409, 1)
    assert "It was carried out then" in page.text
    assert f'href="http://testserver{KEYS}"' in page.text


def test_the_next_person_at_that_browser_is_not_shown_the_key(lead, claims):
    form = drawn(lead, KEYS) | KEY
    lead.post(KEYS, form)
    lead.force_login(make_person("ben", claims))

    assert lead.post(KEYS, form).status_code == 403


def test_a_sending_whose_reply_could_not_be_recorded_is_not_carried_out_again(lead, monkeypatch):
    def fail(*_):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(ledger, "remember", fail)
    form = drawn(lead, KEYS) | KEY
    assert secret_in(lead.post(KEYS, form))
    Submission.objects.update(sent_at=F("sent_at") - ledger.PATIENCE)

    assert "has not finished with it" in lead.post(KEYS, form).text
    assert ApiKey.objects.count() == 1

    monkeypatch.setattr(ledger, "claim", fail)
    assert lead.post(KEYS, form).status_code == 503


def test_records_go_when_no_sign_in_can_send_them_any_more(lead):
    lead.post(KEYS, drawn(lead, KEYS) | KEY)
    Submission.objects.update(sent_at=F("sent_at") - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    lead.post(KEYS, drawn(lead, KEYS) | KEY)

    assert (ApiKey.objects.count(), Submission.objects.count()) == (2, 1)


def test_sendings_at_once_add_one_webhook(lead, claims, settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    path = reverse("webhooks", args=["claims"])
    form = drawn(lead, path) | {"url": "http://127.0.0.1/hook", "events": Topic.values}
    pages = in_threads(lambda _: twin_of(lead).post(path, form, follow=True), 3)

    assert all("The webhook is added" in page.text for page in pages)
    assert claims.webhooks.count() == 1
