import json
import re
from datetime import timedelta
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone
from django.utils.html import escape, strip_tags

from tests.builders import claim, make_person, make_project, store
from tests.formats.files import as_xlsx, example
from tests.importing.files import exported, lines
from verdicts.formats import unpacking
from verdicts.models import Job, Role, Upload
from verdicts.tasks import run_jobs
from verdicts.usecases.importing import checking, files
from verdicts.usecases.importing.uploads import remove_old_uploads, run_import_job
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.work.jobs import run_next_job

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


def notices(page):
    return " ".join(re.findall(r'<p class="notice.*?</p>', page, re.DOTALL))


@pytest.mark.parametrize(
    ("kind", "content", "target", "choice"),
    [
        ("video", example("truth-in-label.csv"), "column-3", {"column": json.dumps({"label": "gold"})}),
        ("video", example("logit-scores.csv"), "id_scale", {"scale": "logit"}),
        ("video", example("label-01.csv"), "id_label_numbers", {"label_numbers": "0=real,1=fake"}),
        ("claim", example("evidence-label-score.jsonl"), "id_score_as", {"score_as": "confidence"}),
        ("video", example("case-without-id.csv"), "id_blank_ids", {"blank_ids": "above"}),
        (
            "question",
            example("ragas-rows.csv"),
            "column-1",
            {"column": json.dumps({"user_input": "question"})},
        ),
        ("claim", "id,label,date\nc,true,03/04/2026", "id_date_order", {"date_order": "dmy"}),
        ("claim", "nr,label\nc,true", "columns", {"column": json.dumps({"nr": "id"})}),
        (
            "claim",
            "id,label\nc,LABEL_0",
            "id_label_order",
            {"label_order": "neutral,entailment,contradiction"},
        ),
        ("question", '{"doc_id": 0, "target": "0", "resps": [["No"]]}', "id_targets", {"targets": "letter"}),
    ],
)
def test_a_message_points_at_a_control_that_settles_it(browser_as, kind, content, target, choice):
    browser = browser_as(make_project("p", kind))
    page = browser.post("/projects/p/import/", {"file": SimpleUploadedFile("f", content.encode())}).url
    asked = browser.get(page).text
    assert f'<a href="#{target}">' in asked
    assert f'id="{target}"' in asked
    assert all(f'value="{escape(value)}"' in asked for value in choice.values())
    assert " option" not in strip_tags(asked)
    settled = browser.post(page, choice, follow=True).text
    assert f'<a href="#{target}">' not in settled
    assert 'name="start"' in settled


def test_a_header_in_a_message_stays_text(browser):
    page = browser.get(upload(browser, b"id,label,<text>\nc,true,x")).text
    assert "the column “&lt;text&gt;”</a> to claim or evidence" in notices(page)


def test_a_sheet_is_chosen_from_a_list(browser):
    def add_may(book, _):
        sheet = book.add_worksheet("May")
        sheet.write_column(0, 0, ["id", "d"])
        sheet.write_column(0, 1, ["label", "false"])

    page = upload(browser, as_xlsx([["id", "label"], ["c", "true"]], finish=add_may))
    assert '<option value="May">' in browser.get(page).text
    assert "Refuted" in browser.post(page, {"sheet": "May"}, follow=True).text


def test_the_preview_of_a_files_start_gives_no_count_of_the_whole(browser, monkeypatch):
    page = upload(browser, lines(*(claim(number) for number in range(30))))
    assert "<b>30</b> to be added" in browser.get(page).text
    monkeypatch.setattr(unpacking, "PREVIEW_BYTES", 1_000)
    start = browser.get(page).text
    assert ("to be added" in start, "too big to count here" in start) == (False, True)


def test_a_resumed_import_counts_what_its_first_attempt_stored(claims, browser, monkeypatch):
    monkeypatch.setattr(checking, "BATCH_CASES", 2)
    page = upload(browser, lines(*(claim(number) for number in range(5))))
    browser.post(page, {"start": "1"})

    def cut_off(**arguments):
        if claims.cases.exists():
            raise OperationalError
        return ingest(**arguments)

    with mock.patch.object(files, "ingest", cut_off), pytest.raises(OperationalError):
        run_next_job({"import": run_import_job})
    assert claims.cases.count() == 2
    Job.objects.update(due_at=timezone.now())
    run_jobs()
    assert (Job.objects.get().outcome["cases"]["added"], claims.cases.count()) == (5, 5)


def test_a_tables_rejects_are_offered_as_a_workbook_too(browser):
    page = upload(browser, example("percent-with-a-typo.csv").encode())
    assert "?xlsx" in import_and_read(browser, page)
    book = browser.get(f"{page}rejects/?xlsx")
    assert "rejects.xlsx" in book.headers["Content-Disposition"]
    assert "not &#x27;600&#x27;" in browser.get(upload(browser, book.getvalue())).text


def test_the_files_policy_is_offered_before_and_after_the_import(claims, browser_as):
    source, browser = make_project("source", "claim"), browser_as()
    set_policy(project=source, settings={"min_evidence": 3}, by=None)
    store(source, claim())
    store(claims, claim("own"))
    page = upload(browser, lines(*exported(source)))
    assert "aggregating these cases again can change their verdicts" in notices(browser.get(page).text)
    assert "will be put in force" in browser.post(page, {"policy": "file"}, follow=True).text
    assert "Put the file’s policy in force" in import_and_read(
        browser, page, {"start": "1", "policy": "project"}
    )
    for _ in range(2):
        assert "was put in force" in browser.post(f"{page}policy/", follow=True).text
    assert [each.rules.min_evidence for each in claims.own_policies.order_by("version")] == [1, 3]
    browser.force_login(make_person("other", claims))
    assert browser.post(f"{page}policy/").status_code == 403
