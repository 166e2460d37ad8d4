from datetime import datetime
from types import SimpleNamespace

import pytest

from aggregation import Aggregator, BestOfN, Candidate, MajorityVote, Weighted

CANDIDATES = [
    Candidate("Answer: 41", score=0.9),
    Candidate("Answer: 42", score=0.5, metadata={"raw": object()}),
    Candidate(answer=42, score=0.5),
    Candidate(""),
]
BUILT_IN = [MajorityVote(), BestOfN(), Weighted()]


class Always:
    """A user's aggregator, which knows nothing of this package's classes."""

    def __init__(self, answer):
        self.answer = answer

    def aggregate(self, candidates):
        candidates.reverse()
        return SimpleNamespace(winner=candidates[0], answer=self.answer, confidence=1, details={})

    def distribution(self, candidates):
        return None


class Broken(Always):
    def aggregate(self, candidates):
        raise RuntimeError("the model is down")


def test_the_built_in_aggregators_and_a_users_own_meet_the_protocol():
    assert all(isinstance(one, Aggregator) for one in [*BUILT_IN, Always("1")])


def test_the_winner_of_a_majority_is_the_very_candidate_that_was_passed_in():
    outcome = MajorityVote().aggregate(CANDIDATES)

    assert outcome.winner is CANDIDATES[1]
    assert (outcome.answer, outcome.confidence, outcome.details["counted"]) == ("42", 0.5, 3)


def test_best_of_n_compares_naive_times_with_iso_strings():
    late = Candidate(answer="1", score=0.9, created_at=datetime.fromisoformat("2026-01-10T10:00"), key="late")
    early = Candidate(answer="2", score=0.9, created_at="2026-01-10T10:30:00+01:00")
    outcome = BestOfN().aggregate([late, early])

    assert outcome.winner is early
    assert (outcome.answer, outcome.confidence) == ("2", 0.9)


def test_distributions_count_by_answer_or_by_score():
    assert [one.distribution(CANDIDATES) for one in BUILT_IN] == [{"42": 2, "41": 1}, {0.9: 1, 0.5: 2}, None]
    assert [one.distribution([]) for one in BUILT_IN] == [{}, {}, None]


def test_weighted_is_half_majority_and_half_best_by_default():
    outcome = Weighted().aggregate(CANDIDATES)

    assert (outcome.answer, outcome.confidence, outcome.details["tie"]) == ("41", 0.5, True)
    assert outcome.winner is CANDIDATES[0]


def test_a_users_aggregator_pools_its_weight_with_others_that_mean_the_same_answer():
    outcome = Weighted(strategies=[(Always(42.0), 1), (MajorityVote(), 2), (BestOfN(), 2)]).aggregate(
        CANDIDATES
    )

    assert (outcome.answer, outcome.confidence) == ("42", 0.6)
    assert outcome.winner is CANDIDATES[1]


def test_a_users_aggregator_may_pick_an_answer_that_no_candidate_gave():
    outcome = Weighted([(Always("41.5"), 3), (Weighted(), 1)]).aggregate(CANDIDATES)

    assert (outcome.answer, outcome.confidence) == ("41.5", 0.75)
    assert outcome.winner is CANDIDATES[-1]


def test_a_member_that_raises_is_reported_as_failed_and_the_rest_go_on():
    outcome = Weighted([(Broken(""), 3), (MajorityVote(), 1)]).aggregate(CANDIDATES)

    assert (outcome.answer, outcome.confidence) == ("42", 0.25)
    assert outcome.details["members"] == [
        {"strategy": "Broken", "weight": 0.75, "answer": None, "error": "the model is down"},
        {"strategy": "MajorityVote", "weight": 0.25, "answer": "42", "error": None},
    ]


def test_when_every_member_fails_the_error_names_each_cause():
    with pytest.raises(ValueError, match=r"Broken: the model is down\. Always: It gave no answer"):
        Weighted([(Broken(""), 1), (Always(None), 1)]).aggregate(CANDIDATES)


@pytest.mark.parametrize("aggregator", BUILT_IN, ids=lambda one: type(one).__name__)
@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        ([], "No candidates"),
        ([Candidate("", score=1)], "No answers"),
        ([{"text": "Answer: 1"}], "Candidate at index 0 is not a Candidate"),
        ([Candidate("1", score=float("inf"))], r"^candidates\[0\]\.score"),
    ],
)
def test_nothing_to_choose_from_is_a_value_error(aggregator, candidates, message):
    with pytest.raises(ValueError, match=message):
        aggregator.aggregate(candidates)


def test_best_of_n_without_scores_is_a_value_error():
    with pytest.raises(ValueError, match="No scores"):
        BestOfN().aggregate([Candidate("Answer: 1")])


@pytest.mark.parametrize(
    ("strategies", "message"),
    [
        ([], "at least one strategy"),
        ([(BestOfN(), 0)], "at least one strategy"),
        ([(BestOfN(), -1)], "index 0 has invalid weight: -1"),
        ([(BestOfN(), float("nan"))], "index 0 has invalid weight: nan"),
        ([(BestOfN, 1)], "index 0 is not an instance of an Aggregator"),
    ],
)
def test_weighted_refuses_bad_members(strategies, message):
    with pytest.raises(ValueError, match=message):
        Weighted(strategies)
