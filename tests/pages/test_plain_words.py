"""A case's page says each thing once, in plain words, and loses no reason for doubt."""

import json
from pathlib import Path

import pytest

from aggregation.engine import aggregate
from aggregation.labels import Kind
from aggregation.policy import parse_policy
from tests.builders import claim, question, store, video
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import decide
from verdicts.usecases.projects.configuring import set_policy
from verdicts.web.presenters.breakdown import parts_of, tie_words
from verdicts.web.presenters.doubts import doubts_about


def doubts(case, **settings):
    result = aggregate(case, settings)
    policy = parse_policy(settings).for_kind(Kind(result["kind"]))
    return {each.title: each.text for each in doubts_about(result, policy)}


def votes(labels):
    return {"text": "?", "votes": [{"label": each} for each in labels]}


def tied_video():
    judged = {"sure": {"score": 0.9}, "a": {"label": "fake"}, "b": {"label": "real"}, "c": {"label": "real"}}
    return video(
        frames=[{"index": n, "source": who, **said} for n in (5, 25) for who, said in judged.items()]
    )


@pytest.mark.parametrize(
    ("case", "settings", "title", "words"),
    [
        (claim("c", "entailment", "contradiction"), {}, "Tied, 1 to 1", "settles nothing"),
        (claim("c", "entailment", "contradiction"), {"review_flags": []}, "Conflict", "passages disagree"),
        (claim("c", "entailment"), {"min_judgments": 1}, "Thin evidence", "Too few passages"),
        (claim("c", "entailment"), {"min_evidence": 3}, "Undecided", "needs 3 passages"),
        (claim("c", "neutral", "neutral"), {}, "Undecided", "do not settle it"),
        (claim("c", "entailment"), {"min_confidence": 1}, "Undecided", "no passage that can be counted"),
        (video("v", 0.9, 0.9, 0.1), {"uncertain_below": 0.8}, "Undecided", "No side has the 80%"),
        (
            video("v", *[0.1] * 9, 0.9, 0.9, 0.9),
            {},
            "Synthetic segment",
            "3 generated frames in a row (0:04.5–0:05.5)",
        ),
        (video(frames=[{"label": "real", "score": 0.9}] * 2), {}, "Mismatch", "In 2 judgments"),
        (video(frames=[{"label": "real", "confidence": 0.3}] * 2), {}, "Low confidence", "only 30% sure"),
        (question("q", 1, 2, 3), {}, "Low confidence", "Fewer than half of all the candidates"),
        (question("q", 1, 1), {"strategy": "best_of_n"}, "Undecided", "needs scores"),
        (question("q", 1, 1), {"strategy": "ensemble"}, "Best of N failed", "lacked scores"),
        (
            question(candidates=[{"text": "Answer: 5 miles"}, {"text": "Answer: 5 km"}]),
            {},
            "Guessed",
            "one candidate says",
        ),
    ],
)
def test_each_reason_for_doubt_is_told(case, settings, title, words):
    assert words in doubts(case, **settings)[title]


def test_a_model_that_doubts_every_answer_says_so():
    model = json.loads((Path(__file__).parents[1] / "releases/fee5c31/model-questions.json").read_text())
    case = {"candidates": [{"answer": str(n), "source": f"m{n}"} for n in range(5)]}
    told = doubts(case, strategy="learned", model=model)
    assert "that no candidate is right" in told["Perhaps none"]
    assert told["Over budget"] == "To be cleared under the 20% error budget, it must be 31% likely."


def test_a_clear_case_has_no_doubts():
    assert doubts(claim("c", "entailment", "entailment")) == {}


@pytest.mark.parametrize(
    ("case", "settings", "headline"),
    [
        (question("q", 1, 2, 3), {}, "Tied, 1 to 1 to 1"),
        (question("q", 1, 2, 3, 4), {}, "Tied, 4 ways"),
        (question("q", 1, 1, 2), {}, ""),
        (
            question(candidates=[{"answer": each, "score": 0.5} for each in "112"]),
            {"strategy": "best_of_n"},
            "Tied on the best score",
        ),
        (
            video(frames=[{"label": "fake"}, *[{"label": "real", "confidence": 0.5}] * 2]),
            {"strategy": "weighted_vote"},
            "Tied, 50% to 50%",
        ),
        (votes("1123"), {"strategy": "median", "ordered": True, "labels": list("123")}, "Tied"),
    ],
)
def test_a_tie_is_told_in_what_was_tied(case, settings, headline):
    assert tie_words(aggregate(case, settings)) == headline


def test_the_bar_adds_up_the_answers_that_have_no_part_of_their_own():
    *_, rest = parts = parts_of(aggregate(question("q", 1, 1, *range(2, 10))))
    assert (len(parts), rest.rest, rest.count) == (7, "3 other answers", 3)
    assert rest.start + rest.share == pytest.approx(1)


@pytest.mark.parametrize("query", ["", "?queue=1"])
def test_a_tied_video_is_headlined_as_a_tie_with_nothing_to_confirm(browser_as, videos, query):
    page = browser_as(videos).get(case_url(store(videos, tied_video())) + query)
    text = text_of(page).partition("The figures behind it")[0]
    assert "Tied, 4 to 4 AI-generated 50% 4 votes Authentic 50% 4 votes" in text
    assert "4 detectors judged 2 frames, in 8 judgments. 3 of the detectors gave no confidence." in text
    assert not any(word in text_of(page) for word in ("WARNING", "AI_GENERATED", "High confidence"))
    assert 'id="confirm"' not in page.text
    assert "data-overrules" not in page.text


def test_breaking_a_tie_on_the_page_needs_no_note_and_overrules_nothing(browser_as, videos):
    case = store(videos, tied_video())
    decide(browser_as(videos), case, choice="verdict:AUTHENTIC")
    case.refresh_from_db()
    assert (case.status, case.final_verdict, case.is_overruled) == ("reviewed", "AUTHENTIC", False)


def test_a_tie_that_leaves_a_claim_uncertain_can_be_confirmed_and_needs_a_note_to_overrule(
    browser_as, claims
):
    case, client = store(claims, claim("c", "entailment", "contradiction")), browser_as(claims)
    assert "Confirm Uncertain" in text_of(client.get(case_url(case)))
    assert decide(client, case, choice="verdict:REFUTED").status_code == 400


def test_a_desks_own_wording_stands_around_the_plain_explanation(browser_as, claims):
    set_policy(project=claims, settings={"explanation_template": "On {id}: {explanation}"}, by=None)
    case = store(claims, claim("c", "entailment", "entailment", "contradiction"))
    assert "On c: 3 passages were counted." in text_of(browser_as(claims).get(case_url(case)))
    assert "WARNING" in case.latest_result.data["explanation"]


@pytest.mark.parametrize(("strategy", "is_marked"), [("majority_vote", False), ("best_of_n", True)])
def test_a_candidate_is_singled_out_only_when_its_own_score_won(browser_as, questions, strategy, is_marked):
    set_policy(project=questions, settings={"strategy": strategy}, by=None)
    case = store(questions, question(candidates=[{"answer": "1", "score": each} for each in (0.2, 0.9)]))
    assert ("Candidate 1 Best score" in text_of(browser_as(questions).get(case_url(case)))) == is_marked
