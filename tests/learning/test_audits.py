import pytest

from tests.builders import claim, make_person, question, store, url_of
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import decide, signed_in
from verdicts.usecases.learning.labels import Labels, count_labels
from verdicts.usecases.review.decisions import review_case


def audited(project):
    return set(
        project.cases.filter(holds__has="audit", status="needs_review").values_list("external_id", flat=True)
    )


@pytest.fixture
def case(claims):
    change(claims, learning=True, audit_rate=1.0)
    return store(claims, claim("c", "contradiction", "contradiction"))


def test_nothing_is_audited_until_learning_is_on_and_then_a_twentieth_of_old_and_new(claims):
    store(claims, *(claim(f"old{n}") for n in range(1000)))
    assert audited(claims) == set()

    change(claims, learning=True)
    store(claims, *(claim(f"new{n}") for n in range(1000)))
    work(claims)

    for age in ("old", "new"):
        assert 30 < sum(name.startswith(age) for name in audited(claims)) < 70


def test_no_page_tells_the_verdict_until_the_decision_stands(case, claims):
    client = signed_in("ana", claims)
    page, listing = client.get(case_url(case)), client.get("/projects/claims/cases/")

    assert "Random audit" in text_of(page)
    assert text_of(page).count("Refuted") == 1  # As one of the three choices.
    assert not any(mark in page.text for mark in ("The claim is", "data-overrules", 'id="confirm"'))
    assert "tone-refuted" not in listing.text
    assert client.get(case_url(case, "case-alternatives")).content == b""

    after = decide(client, case, choice="verdict:SUPPORTED")
    assert "The machine says Refuted" in text_of(after)
    assert count_labels(claims) == Labels(total=1, random=1)


def test_a_questions_answers_come_in_an_order_that_favours_none(questions):
    change(questions, learning=True, audit_rate=1.0)

    page = signed_in("ana", questions).get(case_url(store(questions, question("q", 9, 9, 1))))

    assert [choice.verdict for choice in page.context["panel"].choices] == ["1", "9"]
    assert not any(mark in page.text for mark in ("Best score", "beaten", "Tied"))


def test_the_api_hides_it_from_the_auditor_and_not_from_the_pipeline(case, api_as):
    auditor, pipeline = api_as(name="auditor"), api_as()

    leased = auditor.post("/api/v1/projects/claims/queue/next/")

    assert leased.json()["review_reasons"] == ["audit"]
    assert "REFUTED" not in leased.text + auditor.get(url_of(case)).text
    assert pipeline.get(url_of(case)).json()["final_verdict"] == "REFUTED"
    assert (
        auditor.post(url_of(case) + "reviews/", {"verdict": "SUPPORTED"}).json()["result"]["verdict"]
        == "REFUTED"
    )


def test_a_case_is_audited_once(case, claims):
    review_case(case=case, by=make_person("ana"), verdict="REFUTED")

    assert store(claims, claim("c", *["contradiction"] * 3)).status == "reviewed"


def test_a_decision_made_with_the_verdict_in_view_is_hidden_and_is_no_random_label(claims):
    case = store(claims, claim())
    review_case(case=case, by=make_person("first"), verdict="REFUTED", note="An earlier opinion")

    change(claims, learning=True, audit_rate=1.0)
    work(claims)

    assert "An earlier opinion" not in signed_in("ana", claims).get(case_url(case)).text
    assert count_labels(claims) == Labels(total=1, random=0)


def test_gold_is_random_only_once_a_lead_says_so(claims):
    store(claims, *worlds.claims(5))
    assert count_labels(claims) == Labels(total=5, random=0)

    change(claims, gold_is_random=True)
    assert count_labels(claims) == Labels(total=5, random=5)
