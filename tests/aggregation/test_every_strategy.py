"""Edge cases that hold whatever the kind and the strategy. A new strategy is put through them unasked."""

import json
from dataclasses import dataclass

import pytest
from pydantic import TypeAdapter

from aggregation import Result
from aggregation.labels import Kind
from tests.aggregation.builders import edited, fake, real, reasons, refutes, says, shares, supports

RESULT = TypeAdapter(Result)
SIDES = {
    Kind.CLAIM: (supports(), refutes(), "SUPPORTED", "UNCERTAIN"),
    Kind.VIDEO: (real(), fake(), "AUTHENTIC", "UNCERTAIN"),
    Kind.QUESTION: (says("7", 0.9), says("8", 1.0), "7", None),
    Kind.ITEM: ({"label": "1"}, {"label": "3"}, "1", None),
}


@dataclass
class Desk:
    kind: Kind
    strategy: str
    yes: dict
    no: dict
    verdict: str
    undecided: str | None

    def decide(self, judgments, *, left_out=(), gold=None, **policy):
        case = {"id": "c", "gold": gold, self.kind.spec.list_name: judgments}
        model = {"format": 1, "kind": self.kind, "labels": 0, "weights": {"vote": 6.0}}
        model |= {"unlabelled": {"cases": 0}} if self.strategy == "reliability" else {}
        policy |= {"ordered": True} if self.strategy == "median" else {}
        return edited(case, {"strategy": self.strategy, "model": model, **policy}, left_out=dict(left_out))


@pytest.fixture(params=[(kind, name) for kind in Kind for name in kind.spec.strategies], ids="-".join)
def desk(request):
    kind, strategy = request.param
    return Desk(kind, strategy, *SIDES[kind])


def test_judgments_that_agree_are_decided_without_review(desk):
    result = desk.decide([desk.yes] * 3)

    assert (result["verdict"], result["strategy"], result["kind"]) == (desk.verdict, desk.strategy, desk.kind)
    assert (result["agreement"], result["counted"]) == (1, 3)
    assert (result["probability"] is not None) == (desk.strategy == "learned")
    assert (result["flags"], result["needs_review"], result["error"]) == ([], False, None)
    assert shares(result)[desk.verdict] == 1


def test_a_lone_judgment_decides_but_is_thin(desk):
    # A learned model decides in place of the flags, apart from these.
    result = desk.decide([desk.yes], always_review=["thin_evidence"])

    assert (result["verdict"], result["review_reasons"][-1]) == (desk.verdict, "thin_evidence")
    # One judgment does not outweigh a prior.
    assert ("High confidence" in result["explanation"]) == (desk.strategy != "bayesian")
    assert "thin evidence" in result["explanation"]


def test_a_lone_judgment_is_called_thin_even_where_the_policy_accepts_one(desk):
    result = desk.decide([desk.yes], min_judgments=1)

    assert "thin_evidence" not in result["flags"]
    assert "thin evidence" in result["explanation"]


def test_nothing_counted_is_undecided_and_no_tie(desk):
    result = desk.decide([desk.yes, desk.no], left_out={"0": "Off topic.", "1": ""})

    assert (result["verdict"], result["confidence"], result["agreement"]) == (desk.undecided, 0, 0)
    assert result["flags"] == ["low_confidence", "thin_evidence", "undecided"]
    assert not any(shares(result).values())


def test_fewer_than_min_evidence_leaves_the_case_undecided(desk):
    assert desk.decide([desk.yes] * 3, min_evidence=3)["verdict"] == desk.verdict

    result = desk.decide([desk.yes] * 2, min_evidence=3)
    assert (result["verdict"], result["confidence"], result["counted"]) == (desk.undecided, 0, 2)
    assert "The policy needs 3" in result["explanation"]


def test_what_an_analyst_left_out_is_listed_and_leaves_every_denominator(desk):
    result = desk.decide([desk.yes, desk.yes, desk.no], left_out={"2": "A copy of another."})
    alone = desk.decide([desk.yes, desk.yes])

    assert result["excluded"] == [{"key": "2", "reason": "analyst", "detail": "A copy of another."}]
    assert "1 was excluded by an analyst" in result["explanation"]
    assert result | {"excluded": [], "explanation": ""} == alone | {"explanation": ""}


def test_a_source_weight_of_zero_leaves_the_source_out(desk):
    result = desk.decide(
        [desk.yes, desk.yes, desk.no | {"source": "spam", "key": "2"}], source_weights={"spam": 0}
    )

    assert reasons(result) == {"2": "source_weight"}
    assert (result["verdict"], result["confidence"]) == (
        desk.verdict,
        desk.decide([desk.yes] * 2)["confidence"],
    )


def test_two_even_sides_are_a_conflict_that_goes_to_review(desk):
    result = desk.decide([desk.yes, desk.no], always_review=["conflict"])

    assert result["has_conflict"]
    assert "conflict" in result["review_reasons"]
    assert "WARNING" in result["explanation"]


def test_one_side_alone_is_no_conflict_even_at_a_threshold_of_zero(desk):
    assert not desk.decide([desk.yes] * 2, conflict_threshold=0)["has_conflict"]


def test_only_a_case_with_gold_says_whether_it_is_correct(desk):
    assert "correct" not in desk.decide([desk.yes])
    assert desk.decide([desk.yes], gold=desk.verdict)["correct"] is True
    assert desk.decide([desk.no], gold=desk.verdict)["correct"] is False
    assert desk.decide([desk.yes], gold=desk.verdict, left_out={"0": ""})["correct"] is False


def test_a_result_is_plain_json_of_the_published_shape(desk):
    result = desk.decide([desk.yes, desk.no, desk.yes, desk.no], left_out={"3": ""}, gold=desk.verdict)

    # An enum member or a tuple would print differently after the round trip.
    assert repr(json.loads(json.dumps(result, allow_nan=False))) == repr(result)
    assert RESULT.validate_python(result, strict=True) == result
