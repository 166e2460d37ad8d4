"""Importing a table with a column for each judge, by page, route and command."""

import json
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.builders import item, store
from tests.learning.desk import change
from tests.pages.reading import text_of
from verdicts.models import Project, Role, Upload
from verdicts.tasks import run_jobs
from verdicts.usecases.work.aggregating import decide_all
from verdicts.web.importing import controls

pytestmark = pytest.mark.django_db(transaction=True)
GRADES = "id,query,human,x,k,z\n" + "".join(
    f"{n},Query {n},{n % 3},{n % 3},{n % 3},{n % 3}\n" for n in range(40)
)
GRADES += "split,Hard one,0,0,2,9\n"
IMPORTS = "/api/v1/projects/items/imports/"


def upload(client, content=GRADES):
    return client.post("/projects/items/import/", {"file": SimpleUploadedFile("t.csv", content.encode())}).url


def form_of(client, page):
    """What a browser would send of the preview, left as it is."""
    context = client.get(page).context
    panel = context["panel"]
    columns = [context["choices_beyond"], panel.without_gold, *(each.chosen for each in context["columns"])]
    labels = {"labels": panel.labels} | ({"ordered": "on"} if panel.is_ordered else {})
    return {"column": columns, "truth": panel.truth} | (labels if context["preview"].asks_for_labels else {})


def start(client, page, **changes):
    answer = client.post(page, form_of(client, page) | changes | {"start": "1"})
    run_jobs()
    return answer


def rules():
    return Project.objects.get().policy.rules


def test_the_proposal_is_shown_with_what_would_go_to_review_and_is_stored_once_confirmed(items, browser_as):
    lead = browser_as()
    page = upload(lead)
    shown = text_of(lead.get(page))
    for words in ("3 judges", "“human” is proposed", "1 of 41 cases would go", "1 for '9'"):
        assert words in " ".join(unescape(shown).split())
    assert (rules().labels, Upload.objects.get().options) == (None, {})
    start(lead, page)
    assert (rules().labels, rules().ordered) == (("0", "1", "2"), True)
    assert items.cases.filter(gold="0", judgment_count=3).count() == 15


def test_nothing_is_stored_unconfirmed(items, browser_as):
    lead = browser_as()
    page = upload(lead)
    lead.post(page, {"start": "1"})
    run_jobs()
    assert ("--judgment-columns x,k,z" in lead.get(page).text, items.cases.count()) == (True, 0)


def test_where_no_name_suggests_the_truth_the_question_must_be_answered(items, browser_as):
    lead = browser_as()
    page = upload(lead, GRADES.replace("human", "ana"))
    assert start(lead, page).status_code == 400
    start(lead, page, truth=json.dumps({"ana": "gold"}))
    assert set(items.cases.values_list("judgment_count", flat=True)) == {3}


def test_the_gold_and_the_labels_can_be_declined(items, browser_as):
    lead = browser_as()
    page = upload(lead)
    lead.post(
        page,
        {name: value for name, value in form_of(lead, page).items() if name != "ordered"}
        | {"truth": "{}", "labels": ""},
    )
    start(lead, page)
    case = items.cases.get(external_id="split")
    assert (rules().labels, case.gold, case.metadata) == (None, "", {"human": "0"})


def test_the_proposal_can_be_declined(items, browser_as):
    lead = browser_as()
    page = upload(lead, "id,text,label,x,k\n1,A,spam,ham,ham\n2,B,ham,spam,ham")
    by_rows = {"by_rows": lead.get(page).context["panel"].without_judges}
    context = lead.post(page, form_of(lead, page) | by_rows, follow=True).context
    assert (context["panel"], context["report"]["judgments"]["added"]) == (False, 2)


def test_judges_past_the_last_control_are_kept(items, browser_as, monkeypatch):
    monkeypatch.setattr(controls, "_MAX_COLUMNS", 3)
    lead = browser_as()
    start(lead, upload(lead))
    assert items.cases.get(external_id="0").judgment_count == 3


def test_the_projects_own_labels_are_kept(items, browser_as):
    store(items, item("old", "7"))
    lead = browser_as()
    assert form_of(lead, upload(lead))["labels"] == "0,1,2,7"
    change(items, labels=[0, 1, 2, 9])
    assert "labels" not in form_of(lead, upload(lead))


def test_only_a_lead_sets_the_labels(items, browser_as, api_as):
    analyst = browser_as(items)
    page = upload(analyst)
    assert "labels" not in form_of(analyst, page)
    start(analyst, page, labels="0,1,2")
    refused = api_as(items, Role.INGEST).post(f"{IMPORTS}?labels=0,1", GRADES, content_type="text/csv")
    assert (refused.status_code, rules().labels, items.cases.count()) == (403, None, 0)


def test_the_route_gives_the_query_that_reads_the_table_and_a_second_run_adds_its_judge(items, api):
    def send(content, query=""):
        accepted = api.post(f"{IMPORTS}?{query}", content, content_type="text/csv")
        run_jobs()
        return api.get(accepted["Location"]).json()

    query = send(GRADES)["failure"].partition("in the API: ")[2].partition(")")[0]
    assert send(GRADES, f"{query}&labels=0,1,2&ordered=true")["report"]["cases"]["added"] == 41
    assert send(GRADES)["report"]["cases"]["unchanged"] == 41
    assert send("id,w\nsplit,2", "judgment_columns=w")["status"] == "done"
    assert (items.cases.get(external_id="split").judgment_count, rules().ordered) == (4, True)


def test_the_command_makes_the_project_with_its_labels(db, tmp_path):
    (path := tmp_path / "t.csv").write_text(GRADES)
    flags = ["--judgment-columns=x,k,z", "--columns=human=gold", "--labels=0,1,2", "--ordered"]
    call_command("import_cases", str(path), "--project=new", *flags)
    case = Project.objects.get().cases.get(external_id="split")
    assert (rules().labels, case.status, case.verdict) == (("0", "1", "2"), "needs_review", "0")


FAILING = GRADES + "down,No answers,,ERROR: timeout,ERROR: timeout,RateLimitError(429)\n"


def test_judges_that_fail_together_are_not_proposed_as_a_label(items, browser_as):
    lead = browser_as()
    page = upload(lead, FAILING)
    shown = unescape(text_of(lead.get(page)))
    assert ("2 for 'ERROR: timeout'" in shown, "Counted as a label" in shown) == (True, False)
    start(lead, page)
    decide_all()
    down = items.cases.get(external_id="down")
    assert (rules().labels, down.status, down.full_verdict) == (("0", "1", "2"), "needs_review", None)


def test_with_no_list_of_labels_a_failure_that_counts_is_pointed_out(items, browser_as):
    lead = browser_as()
    page = upload(lead, FAILING)
    start(lead, page, labels="")
    assert "looks like a judge's failure: 3 votes" in unescape(text_of(lead.get(page)))


def test_a_label_that_only_looks_like_a_failure_is_proposed_if_it_is_a_gold(items, browser_as):
    lead = browser_as()
    start(lead, upload(lead, GRADES.replace(",2", ",error")))
    assert "error" in rules().labels
