from importlib import import_module

import pytest
from django.apps import apps

from tests.builders import make_project, store
from tests.fact_checking.desk import BRIDGE, act, audit, decide, passage, tip, use_policy
from tests.importing.files import exported, lines, run_import
from tests.pages.reading import case_url, text_of
from verdicts.models import Case, LikenessKey, Role
from verdicts.usecases.fact_checking.duplicates import follow_originals

REWORDED = "In 1932, the harbour bridge was opened for traffic"


def like(api, text):
    return api.get("/api/v1/projects/claims/like-claims/", {"text": text}).json()["results"]


@pytest.fixture
def original(claims, ana):
    url = tip(ana, "first")
    decide(ana, url)
    return url


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        (BRIDGE, REWORDED),
        (BRIDGE, "harbour bridge opened to traffic"),
        ("Vaccines cause autism", "VACCINE CAUSES AUTISM!"),
        ("Le café déshydrate les étudiants", "le cafe deshydrate les etudiants"),
        ("疫苗会导致儿童患上自闭症", "疫苗导致儿童患上自闭症"),
        ("टीके से बच्चों में ऑटिज़्म होता है", "टीके से ऑटिज़्म होता है"),
        ("Chemtrails", "chemtrails?"),
    ],
)
def test_a_claim_is_found_in_other_words_and_other_scripts(ana, stored, typed):
    tip(ana, "other", "The ferry to the harbour runs all year.")
    tip(ana, "wanted", stored)
    assert [each["id"] for each in like(ana, typed)] == ["wanted"]


@pytest.mark.parametrize(
    "typed", ["The Harbour Bridge didn't open to traffic in 1932.", BRIDGE.replace("32", "75")]
)
def test_a_denial_or_another_number_is_pointed_out(ana, original, typed):
    assert [(each["verdict"], each["may_mean_otherwise"]) for each in like(ana, typed)] == [
        ("SUPPORTED", True)
    ]


def test_thousands_of_claims_on_one_pattern_do_not_hide_the_one_that_is_meant(claims, ana):
    evidence = [{"label": "neutral"}]
    text = "Parliament approved construction spending worth {} million".format
    store(claims, *({"id": n, "text": text(n), "evidence": evidence} for n in range(1_500)))
    assert like(ana, text(1_234))[0]["id"] == like(ana, text(1_234) + " today")[0]["id"] == "1234"
    assert like(ana, text(1) + " ".join(f" word{n}" for n in range(40))) == []


def test_claims_of_another_project_and_old_wordings_are_not_found(claims, ana, original):
    store(
        make_project("other", "claim"), {"id": "theirs", "text": BRIDGE, "evidence": [{"label": "neutral"}]}
    )
    store(
        claims,
        {"id": "first", "text": "Ferries run yearly.", "evidence": [{"label": "neutral"}]},
        replace=True,
    )
    assert (like(ana, BRIDGE), len(like(ana, "ferries run yearly"))) == ([], 1)


def test_an_upgrade_files_the_claims_that_a_desk_already_has(ana, original):
    LikenessKey.objects.all().delete()
    import_module("verdicts.migrations.0014_file_claims_by_likeness").fill(apps, None)
    assert len(like(ana, REWORDED)) == 1


def test_a_duplicate_takes_the_rating_of_its_original_until_it_is_undone(claims, ana):
    use_policy(claims, ratings={"True": "SUPPORTED"})
    decide(ana, tip(ana, "first"), "True")
    url = tip(ana, "second", REWORDED)
    for _ in range(2):
        case = act(ana, url, "duplicate", 201, of="first")
    assert (case["status"], case["review"]["rating"], case["duplicate_of"]) == ("reviewed", "True", "first")
    assert [entry["kind"] for entry in case["history"]].count("review") == 1
    assert [each["id"] for each in like(ana, REWORDED)] == ["first"]
    undone = ana.delete(url + "duplicate/").json()
    assert (undone["status"], undone["review"], ana.delete(url + "duplicate/").status_code) == (
        "needs_review",
        None,
        409,
    )
    assert act(ana, url, "duplicate", 201, of="first")["duplicate_of"] == "first"


def test_no_claim_duplicates_itself_a_waiting_claim_its_own_duplicate_or_a_verdict_that_has_changed(
    ana, original
):
    second, _ = tip(ana, "second"), tip(ana, "waiting")
    for body, status in [
        ({"of": "second"}, 400),
        ({"of": "waiting"}, 409),
        ({"of": "first", "verdict": "REFUTED"}, 409),
    ]:
        assert act(ana, second, "duplicate", status, **body)["review"] is None
    act(ana, second, "duplicate", 201, of="first")
    act(ana, original, "duplicate", 409, of="second")


@pytest.mark.parametrize("change", ["decided", "reworded"])
def test_a_duplicate_goes_back_to_review_when_its_original_changes(claims, ana, original, change):
    url = tip(ana, "second")
    act(ana, url, "duplicate", 201, of="first")
    follow_originals()
    assert ana.get(url).json()["status"] == "reviewed"
    if change == "decided":
        decide(ana, original, "REFUTED")
    else:
        store(
            claims, {"id": "first", "text": "Another.", "evidence": [passage("supports", "a")]}, replace=True
        )
    follow_originals()
    case = ana.get(url).json()
    assert (case["review_reasons"], case["duplicate_of"]) == (["flagged"], None)
    assert change in case["history"][-1]["note"]


def test_no_verdict_under_audit_shows_through_a_twin_or_a_duplicate(claims, ana, original, browser_as):
    act(ana, tip(ana, "copy"), "duplicate", 201, of="first")
    tip(ana, "twin", evidence=[passage("supports", "a"), passage("supports", "b")])
    audited, browser = audit("first"), browser_as(claims)
    assert "Already checked" not in text_of(browser.get(case_url(audited)))
    typing = browser.post("/projects/claims/cases/like/", {"text": BRIDGE})
    assert {row.found.case.external_id: row.found.verdict for row in typing.context["rows"]} == {
        "twin": "SUPPORTED",
        "first": "",
    }
    act(ana, original, "duplicate", 409, of="twin")
    assert (
        len(
            {ana.post(tip(ana, "new") + "duplicate/", {"of": "first", "verdict": each}).text for each in "AB"}
        )
        == 1
    )


def test_a_mark_is_a_first_review_and_is_hidden_from_the_second_reviewer(
    claims, ana, original, api_as, browser_as
):
    use_policy(claims, second_review=True)
    url, bo = tip(ana, "second"), api_as(claims, Role.ANALYST, "bo")
    assert act(ana, url, "duplicate", 201, of="first")["duplicate_of"] == "first"
    page = browser_as(claims).get(case_url(Case.objects.get(external_id="second")))
    assert "uplicate of" not in text_of(page) + bo.get(url).text
    assert (bo.get(url).json()["duplicate_of"], bo.delete(url + "duplicate/").status_code) == (None, 409)
    assert decide(bo, url)["duplicate_of"] == "first"


def test_one_press_on_the_form_adds_a_claim_as_a_duplicate(claims, original, browser_as):
    browser, row = browser_as(claims), Case.objects.get().pk
    sent = {"text": REWORDED, "original": f"REFUTED:{row}"}
    assert "has another verdict now" in text_of(browser.post("/projects/claims/cases/new/", sent))
    assert Case.objects.count() == 1
    page = browser.post("/projects/claims/cases/new/", sent | {"original": f"SUPPORTED:{row}"}, follow=True)
    assert f"A duplicate of {BRIDGE}" in text_of(page)


def test_a_duplicate_comes_back_from_an_export_even_before_its_original(claims, ana, original, api):
    act(ana, tip(ana, "second"), "duplicate", 201, of="first")
    target = make_project("target", "claim")
    first, second = exported(claims)
    second["history"]["policies"] = first["history"]["policies"]
    for line in (second, first):
        assert run_import(target, lines(line)).problems == []
    row = target.cases.get(external_id="second").pk
    assert api.get(f"/api/v1/projects/target/cases/{row}/").json()["duplicate_of"] == "first"


def test_a_duplicate_goes_back_to_review_when_its_original_gets_another_rating(claims, ana):
    use_policy(claims, ratings={"False": "REFUTED", "Pants on fire": "REFUTED"})
    first, second = tip(ana, "first"), tip(ana, "second")
    decide(ana, first, "Pants on fire")
    act(ana, second, "duplicate", 201, of="first")
    follow_originals()
    assert ana.get(second).json()["status"] == "reviewed"
    decide(ana, first, "False")
    follow_originals()
    assert ana.get(second).json()["status"] == "needs_review"


def test_the_duplicate_of_a_duplicate_goes_back_to_review_too(ana, original):
    second, third = tip(ana, "second"), tip(ana, "third")
    act(ana, second, "duplicate", 201, of="first")
    act(ana, third, "duplicate", 201, of="second")
    decide(ana, original, "REFUTED")
    for _ in range(2):
        follow_originals()
    assert [ana.get(url).json()["status"] for url in (second, third)] == ["needs_review"] * 2


def test_whoever_marked_a_duplicate_cannot_undo_it_under_appeal(ana, lead, original):
    url = tip(ana, "second")
    act(ana, url, "duplicate", 201, of="first")
    act(lead, url, "appeal", reason="It is another bridge.")
    assert (ana.delete(url + "duplicate/").status_code, ana.get(url).json()["duplicate_of"]) == (403, "first")
    assert lead.delete(url + "duplicate/").status_code == 200
