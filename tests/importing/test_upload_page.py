import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.builders import claim, make_person
from tests.importing.files import lines
from verdicts.models import Job, Role, Upload
from verdicts.tasks import run_jobs
from verdicts.usecases.importing import remove_old_uploads

pytestmark = pytest.mark.django_db(transaction=True)
MIXED = lines(claim("good"), claim("<b>bad</b>", "perhaps"))


@pytest.fixture
def browser(claims, browser_as):
    return browser_as(claims)


@pytest.fixture
def stored_files(settings):
    return lambda: sum(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))


def upload(browser, content):
    return browser.post("/projects/claims/import/", {"file": SimpleUploadedFile("<i>.txt", content)}).url


def import_and_read(browser, page, data=None):
    landed = browser.post(page, data or {"start": "1"}, follow=True)
    assert "<progress" in landed.text
    run_jobs()
    return browser.get(landed.redirect_chain[-1][0]).text


def test_the_preview_shows_verdicts_and_problems_and_stores_nothing(claims, browser):
    preview = browser.get(upload(browser, MIXED)).text
    for words in ("JSON Lines", "Supported", "Line 2", "evidence[0].label", "&lt;b&gt;bad", "&lt;i&gt;.txt"):
        assert words in preview
    assert not claims.cases.exists()


def test_after_a_refusal_the_good_cases_can_be_imported_and_the_rest_downloaded(
    claims, browser, stored_files
):
    page = upload(browser, MIXED)
    assert "Nothing was stored" in import_and_read(browser, page)
    assert not claims.cases.exists()
    assert "Imported 1 case." in import_and_read(browser, f"{page}good/")
    assert json.loads(browser.get(f"{page}rejects/").getvalue())["id"] == "<b>bad</b>"
    assert (claims.cases.get().external_id, stored_files()) == ("good", 1)


def test_a_column_that_could_not_be_placed_is_mapped_by_hand(claims, browser, stored_files):
    page = upload(browser, b"id,claim,evidence,what it said\n1,A,x,entailment\n")
    preview = browser.get(page).text
    assert "what it said" in preview
    assert 'name="start"' not in preview
    data = {"column": ["", json.dumps({"what it said": "label"})]}
    assert "Supported" in browser.post(page, data, follow=True).text
    assert "Imported 1 case." in import_and_read(browser, page, data | {"start": "1"})
    assert stored_files() == 0


def test_a_bad_option_is_told_with_the_input_kept(browser):
    refused = browser.post(upload(browser, MIXED), {"encoding": "klingon", "start": "1"})
    assert (refused.status_code, Job.objects.count()) == (400, 0)
    assert "is not a known encoding" in refused.text
    assert 'value="klingon"' in refused.text


def test_a_second_click_starts_no_second_job(browser):
    page = upload(browser, lines(claim()))
    for _ in range(2):
        browser.post(page, {"start": "1"})
    first = Job.objects.get()
    run_jobs()
    assert "Imported 1 case." in browser.post(page, {"start": "1"}, follow=True).text
    assert Job.objects.get() == first


def test_a_job_that_was_interrupted_after_its_file_was_removed_still_ends_well(browser):
    page = upload(browser, lines(claim()))
    import_and_read(browser, page)
    Job.objects.update(status="running", due_at=timezone.now())
    run_jobs()
    assert "Imported 1 case." in browser.get(page).text


@pytest.mark.parametrize(("role", "status"), [(Role.ANALYST, 404), (Role.VIEWER, 403), (Role.LEAD, 200)])
def test_an_upload_is_seen_only_by_its_uploader_and_by_leads(claims, browser, role, status):
    page = upload(browser, MIXED)
    browser.force_login(make_person("other", claims, role))
    assert browser.get(page).status_code == status
    assert (page in browser.get("/projects/claims/import/").text) == (status == 200)


def test_an_upload_goes_with_its_file_when_it_is_discarded_or_a_week_old(browser, stored_files):
    discarded, *_ = (upload(browser, MIXED) for _ in range(3))
    browser.post(f"{discarded}discard/")
    old, fresh = Upload.objects.order_by("pk")
    Upload.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=8))
    remove_old_uploads()
    assert (Upload.objects.get(), stored_files()) == (fresh, 1)
