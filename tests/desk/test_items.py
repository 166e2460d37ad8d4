"""Items, through the parts that every kind shares."""

import csv
import io
import json

import pytest

from aggregation import aggregate
from tests.builders import item, make_person, make_project, store, url_of
from tests.importing.files import exported, lines, run_import
from tests.learning.desk import change
from tests.managing.test_editing_a_policy import opened
from tests.pages.reading import case_url, listed, text_of
from tests.pages.reviewing import decide, signed_in
from verdicts.models import Project
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.stats import project_stats
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.work.aggregating import decide_all
from verdicts.web.presenters.breakdown import parts_of
from verdicts.web.presenters.items import lay_out

CASES = "/api/v1/projects/items/cases/"
EDITOR = "/projects/items/settings/policy/"


def afresh(project):
    return Project.objects.get(pk=project.pk)


def keys_on(client, case):
    return {each.key: each.verdict for each in client.get(case_url(case)).context["panel"].choices}


def test_rest_gives_the_result_of_the_engine_and_the_case_as_it_was_sent(api, items):
    sent = item("a", "good", "bad", "good", gold="good")
    api.post(CASES, sent)
    decide_all()
    found = api.get(url_of(items.cases.get())).json()
    assert (found["result"], found["fields"]) == (aggregate(sent), sent["fields"])
    assert [vote["label"] for vote in found["votes"]] == ["good", "bad", "good"]


def test_a_second_run_adds_its_votes_and_cannot_change_a_field(api, items):
    store(items, item("a", "good"))
    run = {"id": "a", "fields": {"note": "New"}, "votes": [{"key": "b", "source": "b", "label": "bad"}]}
    for _ in range(2):
        api.post(CASES, run)
    case = items.cases.get()
    assert (case.judgment_count, list(case.fields)) == (2, ["response", "reference", "note"])
    refused = api.post(CASES, run | {"fields": {"response": "Saturn"}})
    assert (refused.status_code, "fields.response" in refused.text) == (409, True)


def test_replacing_a_field_drops_the_decision(items):
    review_case(case=store(items, item()), by=make_person("ana", items), verdict="good")
    case = store(items, item(fields={"response": "Saturn"}), replace=True)
    assert (case.status, case.review) == ("needs_review", None)


def test_a_gold_off_the_list_is_refused(api, items):
    change(items, labels=["good", "bad"])
    refused = api.post(CASES, item(gold="fine"))
    assert (refused.status_code, items.cases.count()) == (400, 0)
    assert "should be one of good, bad" in refused.text


def test_cases_that_spell_a_label_differently_are_counted_and_listed_together(browser_as, items):
    store(items, item("a", "Good", "Good"), item("b", "GOOD", "good"))
    assert project_stats(afresh(items)).verdicts == {"Good": 2}
    assert listed(browser_as().get("/projects/items/cases/?verdict=good")) == ["b", "a"]


def test_a_label_has_the_same_key_on_every_case(items):
    cases = [store(items, item("a", True, True, False)), store(items, item("b", False, False))]
    ana = signed_in("ana", items)
    assert [keys_on(ana, case) for case in cases] == [{"1": "false", "2": "true"}] * 2


def test_a_grade_is_its_own_key_and_shows_its_meaning(items):
    change(items, labels=[0, 1, 2], label_descriptions={"2": "Answers it fully"})
    case, ana = store(items, item("a", 1, 2)), signed_in("ana", items)
    assert keys_on(ana, case) == {"0": "0", "1": "1", "2": "2"}
    assert "Answers it fully" in text_of(ana.get(case_url(case)))


def test_past_nine_labels_one_is_typed(items):
    change(items, labels=[f"topic {letter}" for letter in "abcdefghijkl"])
    case, ana = store(items, item("a", "topic a")), signed_in("ana", items)
    assert '<option value="topic l">' in ana.get(case_url(case)).text
    assert "should be one of" in text_of(decide(ana, case, answer="topic z", note="No"))
    decide(ana, case, answer="Topic L", note="No")
    assert items.cases.get().final_verdict == "topic l"


def test_with_no_list_a_reviewer_can_give_a_label_that_no_judge_did(items):
    decide(signed_in("ana", items), store(items, item()), answer="off topic", note="Neither")
    assert project_stats(afresh(items)).verdicts == {"good": 0, "off topic": 1}


def test_two_reviewers_who_spell_a_label_differently_agree(items):
    change(items, second_review=True)
    case = store(items, item("a", "good"))
    for name, verdict in (("ana", "good"), ("ben", " GOOD")):
        case = review_case(case=case, by=make_person(name, items), verdict=verdict)
    assert (case.status, case.final_verdict) == ("reviewed", "good")


def test_a_decision_outlasts_its_label_and_a_restore(browser_as, items):
    change(items, labels=["good", "bad", "odd"])
    case = store(items, item("a", "good", "odd", gold="odd"))
    review_case(case=case, by=make_person("ana", items), verdict="odd", note="Strange")
    change(items, labels=["good", "bad"])
    aggregate_again(project=items)
    decide_all()
    assert listed(browser_as().get("/projects/items/cases/?verdict=odd")) == ["a"]
    copy = make_project("copy", "item")
    change(copy, labels=["good", "bad"])
    run_import(copy, lines(*exported(items)))
    decide_all()
    restored = copy.cases.get()
    assert (restored.final_verdict, restored.gold, restored.fields) == ("odd", "odd", case.fields)
    assert project_stats(afresh(copy)).verdicts == {"good": 0, "bad": 0, "odd": 1}


def test_a_decision_is_counted_and_found_under_its_labels_new_name(browser_as, items):
    review_case(case=store(items, item("a")), by=make_person("ana", items), verdict="good")
    change(items, labels=["right", "wrong"], aliases={"good": "right"})
    assert project_stats(afresh(items)).verdicts == {"right": 1, "wrong": 0}
    assert listed(browser_as().get("/projects/items/cases/?verdict=right")) == ["a"]


def test_an_audit_marks_no_vote_as_dissenting(items):
    change(items, learning=True, audit_rate=1.0)
    page = signed_in("ana", items).get(case_url(store(items, item("a", "good", "good", "bad"))))
    assert ("Random audit" in page.text, "judge-2" in page.text, "dissents" in page.text) == (
        True,
        True,
        False,
    )


def test_a_spreadsheet_has_the_fields(api, items):
    store(items, item())
    table = api.get("/api/v1/projects/items/export.csv").getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(table))
    assert json.loads(row["fields"]) == item()["fields"]


def test_a_search_reads_the_fields(browser_as, items):
    store(items, item("a"), item("b", text=None, fields={"response": "Saturn"}))
    page = browser_as().get("/projects/items/cases/?q=saturn")
    assert (listed(page), "Saturn" in text_of(page)) == (["b"], True)


def test_a_lead_lists_the_labels_in_the_editor(browser_as, items):
    store(items, item("a", "good", "yes", "bad"))
    lead = browser_as()
    assert 'name="label-2-name" value="yes"' in lead.get(EDITOR).text
    rows = {
        "label-0-name": "good",
        "label-0-aliases": 'yes, "ok, fine"',
        "label-0-meaning": "Right",
        "label-1-name": "bad",
    }
    lead.post(EDITOR, opened(lead, EDITOR) | rows | {"is_listed": "on", "then": "aggregate"})
    decide_all()
    rules = afresh(items).policy.rules
    assert (rules.labels, rules.aliases) == (("good", "bad"), {"yes": "good", "ok, fine": "good"})
    assert items.cases.get().verdict == "good"
    shown = lead.get(EDITOR).context["form"].labels.forms
    lead.post(
        EDITOR, opened(lead, EDITOR) | {field.html_name: field.value() for row in shown for field in row}
    )
    assert items.policies.count() == 2


def test_a_case_is_added_by_form(browser_as, items):
    form = {"text": "Which?", "first": "This", "judgment-0-source": "a", "judgment-0-label": "good"}
    browser_as().post("/projects/items/cases/new/", form)
    decide_all()
    assert [(case.fields, case.verdict) for case in items.cases.all()] == [({"response": "This"}, "good")]


@pytest.mark.parametrize(
    ("names", "alone"),
    [
        ("response", "response"),
        ("response reference", ""),
        ("context left right", "context"),
        ("out_a out_b key", "key"),
    ],
)
def test_fields_that_are_compared_stand_side_by_side(names, alone):
    assert [each.name for each in lay_out(dict.fromkeys(names.split(), "")) if each.is_alone] == alone.split()


def test_among_many_labels_those_with_votes_get_the_bars():
    case = {"text": "?", "votes": [{"label": each} for each in "llk"]}
    parts = parts_of(aggregate(case, policy={"labels": list("abcdefghijkl")}))
    assert [(each.label, each.count) for each in parts] == [("k", 1), ("l", 2)]
