from collections import defaultdict

import pytest

from tests.builders import claim, make_person, make_project, store, url_of, video
from tests.fact_checking.desk import BRIDGE, CASES, SOURCE, act, decide, passage, tip, use_policy
from tests.importing.files import exported, lines, run_import
from tests.learning.desk import work
from tests.pages.reading import case_url, text_of
from tests.signing.desk import begin, review
from verdicts.models import Case
from verdicts.usecases.learning.labels import labelled, load_examples
from verdicts.usecases.signing.starting import start_sign_off
from verdicts.usecases.work.aggregating import decide_all

EVIDENCE = [passage("refutes", "It was shut for repairs."), passage("refutes", "Trams crossed it from 1932.")]


def counts(case):
    return [share["count"] for share in case["result"]["breakdown"]]


def test_a_bare_claim_waits_for_a_person_even_if_the_policy_reviews_nothing(claims, ana):
    use_policy(claims, review_flags=[])
    url = tip(ana)
    assert ana.post("/api/v1/projects/claims/queue/next/").json()["review_reasons"] == ["no_sources"]
    assert ana.post(url + "reviews/", {"verdict": "REFUTED"}).json()["review"]["overrules"] is False


def test_a_bare_claim_is_the_machines_again_once_a_sender_gives_it_evidence(claims, ana):
    url = tip(ana)
    tip(ana, evidence=EVIDENCE)
    assert ana.get(url).json()["status"] == "decided"


@pytest.mark.parametrize(
    ("case", "path"),
    [({"id": "x"}, "text"), ({"text": BRIDGE, "evidence": [{"text": "a"}]}, "evidence[0].label")],
)
def test_without_a_judge_a_claim_needs_its_text_and_a_passage_its_label(ana, case, path):
    assert ana.post(CASES, case).json()["errors"][0]["path"] == path


def test_the_form_takes_a_bare_claim(claims, browser_as):
    page = browser_as(claims).post("/projects/claims/cases/new/", {"text": BRIDGE})
    decide_all()
    assert (page.status_code, Case.objects.get().status) == (302, "needs_review")


def test_a_source_counts_under_the_analysts_name_and_its_claim_is_never_cleared(claims, ana):
    url = tip(ana, evidence=[passage("supports", "Opened in 1932."), passage("supports", "Since 1932.")])
    case = act(ana, url, "sources", 201, **SOURCE)
    assert (counts(case), case["status"], case["review_reasons"]) == ([3, 0, 0], "needs_review", ["edited"])
    added = case["added_sources"]["added-1"]
    assert (len(case["evidence"]), added["source"], added["by"]) == (
        2,
        "archive.example",
        case["history"][-2]["by"],
    )
    assert ana.post(url + "sources/", SOURCE).status_code == 409
    assert counts(act(ana, url, "leave-out", key="added-1", reason="A typo")) == [2, 0, 0]


@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"url": "javascript:alert(1)"}, "url"),
        ({"url": ""}, "url"),
        ({"text": "x" * 5_001}, "text"),
        ({"stance": ""}, "stance"),
        ({"stance": "maybe"}, "stance"),
    ],
)
def test_a_source_that_makes_no_sense_names_its_field_and_changes_nothing(ana, change, path):
    url = tip(ana)
    assert ana.post(url + "sources/", SOURCE | change).json()["errors"][0]["path"] == path
    assert ana.get(url).json()["revision"] == 1


def test_only_a_claim_takes_sources(videos, api):
    assert "is for claims" in api.post(url_of(store(videos, video())) + "sources/", SOURCE).json()["detail"]


def test_a_changed_stance_counts_but_the_machines_stays_on_record_and_is_what_learning_is_taught(claims, ana):
    url = tip(ana, evidence=EVIDENCE)
    act(ana, url, "sources", 201, **SOURCE)
    case = act(ana, url, "stance", key="1", stance="supports")
    assert (counts(case), case["evidence"][1]["label"]) == ([2, 1, 0], "contradiction")
    decide(ana, url)
    [example] = load_examples(claims, labelled(claims), most=10)
    assert [each.label for each in example.case.judgments] == ["contradiction"] * 2
    undone = act(ana, url, "stance", key="1", stance="refutes")
    assert (counts(undone), list(undone["stances"])) == ([1, 2, 0], ["added-1"])


def test_a_resend_and_a_replace_keep_a_source_and_a_stance_follows_its_passages_words(claims, ana):
    url = tip(ana, evidence=EVIDENCE)
    act(ana, url, "sources", 201, **SOURCE)
    seen = act(ana, url, "stance", key="1", stance="supports")["revision"]
    assert ana.post(CASES, {"id": "tip", "evidence": EVIDENCE}).json()["cases"][0]["outcome"] == "unchanged"
    moved = store(claims, {"id": "tip", "text": BRIDGE, "evidence": EVIDENCE[::-1]}, replace=True)
    assert (set(moved.edits["stances"]), counts(ana.get(url).json())) == ({"added-1", "0"}, [2, 1, 0])
    assert ana.post(url + "stance/", {"key": "1", "stance": "neutral", "revision": seen}).status_code == 409
    store(claims, {"id": "tip", "text": BRIDGE, "evidence": EVIDENCE[:1]}, replace=True)
    assert counts(ana.get(url).json()) == [1, 1, 0]
    clash = {"id": "tip", "evidence": [passage("neutral", "x", key="added-1")]}
    assert "an analyst added" in ana.post(CASES, clash).json()["detail"]


def test_rewording_a_claim_leaves_its_sources_out_and_drops_its_stances(claims, ana):
    url = tip(ana, evidence=EVIDENCE)
    act(ana, url, "sources", 201, **SOURCE)
    act(ana, url, "stance", key="1", stance="supports")
    store(claims, {"id": "tip", "text": "The bridge never opened.", "evidence": EVIDENCE}, replace=True)
    assert counts(ana.get(url).json()) == [0, 2, 0]
    assert counts(act(ana, url, "count-again", key="added-1")) == [1, 2, 0]


def test_a_source_does_not_take_its_claim_out_of_a_sign_off(claims, ana):
    url = tip(ana, evidence=EVIDENCE)
    sign_off = start_sign_off(project=claims, max_error=0.1, by=make_person("lead"))
    act(ana, url, "sources", 201, **SOURCE)
    assert Case.objects.get().sign_off == sign_off.pk


def test_a_stance_against_a_signed_decision_reopens_it(claims, ana):
    url = tip(ana, evidence=EVIDENCE[:1])
    decide(ana, url, "REFUTED")
    Case.objects.update(signed_verdict="REFUTED")
    assert act(ana, url, "stance", key="0", stance="supports")["review_reasons"] == ["reopened"]


def test_bare_claims_among_the_others_hinder_no_fit_and_no_sign_off_and_are_never_cleared(
    claims, ana, one_seed, browser_as
):
    sides = [("supports", "SUPPORTED"), ("refutes", "REFUTED")] * 30
    store(claims, *(claim(n, label, label, gold=gold) for n, (label, gold) in enumerate(sides)))
    for number in range(6):
        tip(ana, f"tip-{number}", gold="REFUTED" if number % 2 else None)
    use_policy(claims, strategy="learned", gold_is_random=True, max_error=0.2)
    work(claims)
    browser, lead = browser_as(), make_person("lead")
    assert {
        browser.get(f"/projects/claims/{page}/").status_code for page in ("quality", "judges", "rates")
    } == {200}
    work(claims)
    begin(claims, lead)
    assert review(claims, lead, truth=defaultdict(lambda: "REFUTED")).state == "signed"
    decide_all()
    assert not claims.cases.filter(judgment_count=0, status="decided").exists()


def test_the_page_adds_a_source_and_moves_a_passage_to_the_other_side(claims, ana, browser_as):
    tip(ana, evidence=EVIDENCE)
    case, browser = Case.objects.get(), browser_as(claims, username="bo")
    browser.post(case_url(case, "case-add-source"), SOURCE | {"stance": "entailment", "text": "<b>Bold</b>"})
    browser.post(case_url(case, "case-stance"), {"change": "entailment:1"})
    decide_all()
    page = browser.get(case_url(case))
    supporting = text_of(page).partition("Supporting 2 passages")[2].partition("Refuting 1 passage")[0]
    assert "Added by bo." in supporting
    assert "Stance by bo. The machine said “refutes”." in supporting
    assert "<b>Bold" not in page.text


def test_bare_claims_sources_and_stances_come_back_from_an_export(claims, ana):
    tip(ana, "bare")
    for url in (tip(ana, "sourced"), tip(ana, evidence=EVIDENCE)):
        act(ana, url, "sources", 201, **SOURCE)
    act(ana, url, "stance", key="1", stance="supports")
    act(ana, url, "leave-out", key="added-1", reason="A typo")
    before, target = exported(claims), make_project("target", "claim")
    assert run_import(target, lines(*before)).problems == []
    after = exported(target)
    assert [line["history"]["events"].pop()["kind"] for line in after] == ["imported"] * 3
    assert after == before
    assert not target.cases.exclude(judge_due_at=None).exists()


def test_the_list_gives_a_bare_claim_no_verdict_and_one_reason(claims, ana, browser_as):
    tip(ana)
    [row] = browser_as(claims).get("/projects/claims/cases/").context["rows"]
    assert (row.verdict, row.flags) == ("", ["no_sources"])
