"""A review that is sent twice, or on a case that someone else has reviewed since."""

import pytest

from tests.builders import question, store, url_of
from tests.learning.desk import change
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import decide, doubtful, press, signed_in
from tests.programs import in_threads

REFUTE = {"verdict": "refuted", "note": "No."}


@pytest.fixture
def case(claims):
    return store(claims, doubtful())


@pytest.fixture
def review(case, api_as):
    keys = {name: api_as(name=name) for name in ("ana", "bo")}
    return lambda name, **body: keys[name].post(url_of(case) + "reviews/", body)


@pytest.mark.parametrize("extra", [{}, {"revision": 1}, {"last_review": 0}])
def test_a_retry_changes_nothing(case, review, extra):
    first, again = (review("ana", **REFUTE, **extra) for _ in range(2))

    assert (again.status_code, again.json()["review"]) == (201, first.json()["review"])
    assert case.reviews.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_retry_that_overtakes_its_original_is_one_review(case, review):
    assert in_threads(lambda _: review("ana", **REFUTE).status_code, 3) == [201] * 3
    assert case.reviews.count() == 1


def test_a_late_retry_of_a_first_review_does_not_undo_the_second(claims, case, review):
    change(claims, second_review=True)
    for name in ("ana", "bo", "ana", "bo"):
        reply = review(name, **REFUTE)

    assert (reply.json()["status"], case.reviews.count()) == ("reviewed", 2)


def test_corrections_are_still_recorded_also_back_to_an_earlier_decision(case, review):
    for name, body in (("ana", REFUTE), ("bo", {"verdict": "supported"}), ("ana", REFUTE)):
        reply = review(name, **body)

    assert (reply.json()["final_verdict"], case.reviews.count()) == ("REFUTED", 3)


def test_a_flagged_case_can_be_decided_again_in_the_same_words(case, review, api):
    review("ana", **REFUTE)
    api.post(url_of(case) + "flag/", {"reason": "Sure?"})

    assert review("ana", **REFUTE).json()["status"] == "reviewed"


def test_last_review_refuses_to_overwrite_what_the_caller_has_not_seen(case, review, api):
    seen = api.get(url_of(case)).json()["last_review"]
    review("ana", **REFUTE, last_review=seen)

    assert (
        "ana has reviewed this case since"
        in review("bo", verdict="supported", last_review=seen).json()["detail"]
    )
    newest = api.get(url_of(case)).json()["last_review"]
    assert review("bo", verdict="supported", last_review=newest).status_code == 201
    assert review("ana", **REFUTE, last_review=seen).json()["final_verdict"] == "SUPPORTED"


@pytest.mark.parametrize(
    ("typed", "verdict", "overrules"),
    [("64 cents", "64 cents", True), ("64%", "64%", True), ("3/8", "3/8", True), ("$64.00", "64", False)],
)
def test_a_typed_answer_is_kept_as_typed(questions, api, typed, verdict, overrules):
    case = store(questions, question("q", 64, 64, answer_type="number"))

    review = api.post(url_of(case) + "reviews/", {"verdict": typed, "note": "So."}).json()["review"]

    assert (review["verdict"], review["typed"] or review["verdict"], review["overrules"]) == (
        verdict,
        typed,
        overrules,
    )


def test_the_page_says_how_a_lookalike_will_count_before_it_is_saved(questions):
    case, typed = store(questions, question("q", 64, 64)), {"choice": "typed", "answer": "64 cents"}

    page = decide(signed_in("ana", questions), case, **typed)
    assert "counts as a different answer from “64”" in text_of(page)
    assert (case.reviews.count(), page.context["panel"].draft.told) == (0, "64 cents")

    press(page, "decide-case", told="64 cents", **typed)
    assert case.reviews.values_list("verdict", "overrules").get() == ("64 cents", True)


@pytest.mark.parametrize(
    "action", ["decide-case", "comment-on-case", "flag-case", "skip-case", "escalate-case"]
)
def test_a_note_that_could_not_be_imported_again_is_refused_and_kept_on_the_page(claims, case, action):
    note = "n" * 1_000_001

    page = press(signed_in("ana", claims).get(case_url(case)), action, choice="verdict:REFUTED", note=note)

    assert (page.status_code, "too long" in text_of(page), note in page.text) == (400, True, True)
    assert (case.reviews.count(), case.events.count(), case.skips.count()) == (0, 1, 0)


def test_pages_show_a_fraction_as_the_candidates_wrote_it(questions):
    case, ana = store(questions, question("q", "3/8", "3/8", "1/2")), signed_in("ana", questions)

    pages = [
        ana.get(case_url(case)),
        decide(ana, case, confirm="0.375"),
        ana.get("/projects/questions/cases/"),
    ]

    assert [("3/8" in text_of(page), "0.375" in text_of(page)) for page in pages] == [(True, False)] * 3
