"""A model decides what needs a person, and error costs steer it."""

import pytest

from aggregation import Policy, aggregate
from aggregation.errors import InvalidInput
from aggregation.learning.evaluation import evaluate, score_policy
from aggregation.learning.fitting import fit
from aggregation.parsing import parse_case
from aggregation.signing.machine import Machine
from aggregation.voting.doubt import doubt_of
from tests.builders import store
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of

SKILLS = (("a", 0.8), ("b", 0.7), ("c", 0.65), ("liar", 0.3))
COSTS = {"AI_GENERATED": 10}
NEW = list(worlds.videos(400, seed=1, skills=SKILLS))
LABELS = worlds.examples(worlds.videos(600, skills=SKILLS))


@pytest.fixture(scope="module")
def learned():
    return {"strategy": "learned", "model": fit(LABELS, Policy()).model}


def results(**settings):
    policy = Policy(**settings)
    return [aggregate(case, policy) for case in NEW]


@pytest.mark.parametrize("limit", [0.1, 0.2])
def test_the_probability_decides_in_place_of_the_flags(learned, limit):
    found = results(**learned, max_risk=limit)

    assert all(each["review_reasons"] == ["risky"] * (each["probability"] < 1 - limit) for each in found)
    assert any(each["flags"] and not each["needs_review"] for each in found)


def test_some_flags_can_still_be_always_reviewed(learned):
    found = results(**learned, always_review=["conflict"])

    assert {each["needs_review"] for each in found if each["has_conflict"]} == {True}


def test_a_case_with_nothing_to_count_is_never_cleared(learned):
    assert aggregate({"frames": [{"error": "timeout"}]}, Policy(**learned, max_risk=5))["needs_review"]


def test_the_verdict_is_the_one_that_is_expected_to_cost_least(learned):
    for plain, costed in zip(results(**learned), results(**learned, error_costs={"fake": 10}), strict=True):
        fake = plain["probability"] if plain["verdict"] == "AI_GENERATED" else 1 - plain["probability"]
        assert costed["expected_cost"] == pytest.approx(min(10 * fake, 1 - fake), abs=0.05)
        assert costed["needs_review"] == (costed["expected_cost"] > 0.2)
        if costed["verdict"] != plain["verdict"]:
            assert (costed["verdict"], costed["probability"] < 0.5) == ("AI_GENERATED", True)
            assert "is likelier" in costed["explanation"]


def test_costs_trade_misses_for_false_alarms_and_order_the_queue(learned):
    examples = worlds.examples(NEW)
    plain, costed = (
        score_policy(examples, Policy(**learned, error_costs=costs))["mistakes"][0] for costs in ({}, COSTS)
    )
    ordered = sorted(results(**learned, error_costs=COSTS), key=doubt_of)

    assert costed["label"] == "AI_GENERATED"
    assert costed["misses"] < plain["misses"] / 2
    assert costed["false_alarms"] > plain["false_alarms"]
    assert 10 * costed["misses"] + costed["false_alarms"] < 10 * plain["misses"] + plain["false_alarms"]
    assert ordered == sorted(ordered, key=lambda each: each["expected_cost"])


def test_a_report_counts_misses_false_alarms_and_a_days_work():
    votes = [("yes", "yes yes"), ("yes", "no no"), ("yes", "no"), ("no", "yes"), ("no", "no no")]
    cases = [
        {"id": str(n), "gold": gold, "votes": [{"label": each} for each in said.split()]}
        for n, (gold, said) in enumerate(votes)
    ]

    score = evaluate(worlds.examples(cases), Policy(error_costs={"YES": 4}, reviews_per_day=1))["strategies"][
        0
    ]

    assert [list(each.values()) for each in score["mistakes"]] == [
        ["no", 2, 1, 2, 0, 1],
        ["yes", 3, 2, 1, 1, 0],
    ]
    assert score["cost"] == {"verdicts": 9 / 5, "after_review": 4 / 5}
    assert score["day"] == {"reviews": 1, "audits": 0, "deferred": 1, "expected_error": None, "error": 0.5}


def test_a_threshold_holds_only_for_the_costs_that_it_was_certified_with():
    plain, costed = (fit(LABELS, Policy(error_costs=costs), max_error=0.2).model for costs in ({}, COSTS))

    def clears(model, costs):
        return Policy(strategy="learned", model=model, error_costs=costs).budget.threshold is not None

    assert "error_costs" not in plain.budget.conditions
    assert [clears(plain, costs) for costs in ({}, {"AUTHENTIC": 1}, COSTS)] == [True, True, False]
    assert [clears(costed, costs) for costs in ({"fake": 10}, {}, {"fake": 5})] == [True, False, False]
    found = results(strategy="learned", model=costed, error_costs=COSTS)
    assert {each["needs_review"] for each in found} == {True, False}
    assert all(each["needs_review"] for each in found if each["expected_cost"] > costed.budget.max_cost)


def test_a_sign_off_gives_the_likeliest_verdict_whatever_the_costs(learned):
    machine = Machine([parse_case(case) for case in NEW], Policy(error_costs=COSTS))

    signed = [machine.result(learned["model"], case["id"])["verdict"] for case in NEW]

    assert signed == [each["verdict"] for each in results(**learned)]


@pytest.mark.parametrize(
    ("case", "costs", "message"),
    [
        (NEW[0], {"SUPPORTED": 2}, "is not a verdict"),
        (NEW[0], {"fake": 2, "AI_GENERATED": 3}, "is there twice"),
        (NEW[0], {"fake": 0}, "error_costs.fake"),
        ({"candidates": [{"answer": "4"}]}, {"4": 2}, "are for labels"),
    ],
)
def test_costs_that_cannot_be_meant_are_refused(case, costs, message):
    with pytest.raises(InvalidInput, match=message):
        aggregate(case, {"error_costs": costs})


def test_the_pages_say_what_costs_and_a_days_limit_do_to_a_model(videos, browser_as):
    change(videos, learning=True, gold_is_random=True, error_costs=COSTS, reviews_per_day=3, audit_rate=0.0)
    store(videos, *worlds.videos(60, skills=SKILLS))
    work(videos)
    client = browser_as()
    page = client.get("/projects/videos/quality/")
    assert "makes more of the cheap mistakes" in text_of(page)
    assert "includes the cases that would be deferred" in text_of(page)

    change(videos, strategy="learned", model=page.context["standing"].proposal.model.model_dump(mode="json"))
    store(videos, *worlds.videos(20, prefix="new", skills=SKILLS))
    new = videos.cases.filter(external_id__startswith="new").order_by("confidence")
    warned = [
        "likelier wrong than right" in text_of(client.get(case_url(each))) for each in (new[0], new.last())
    ]
    assert warned == [True, False]
    told = "Chosen for its cost. “Authentic” is likelier, but missing “AI-generated” costs more."
    assert told in text_of(client.get(case_url(new[0])))
