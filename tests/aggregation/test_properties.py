"""What holds for any case, tried on seeded random ones. Few distinct values make ties common."""

import random
from dataclasses import replace

import pytest

from aggregation import AggregationStrategy, NLIResult, aggregate, get_verdict_aggregation_service
from aggregation.engine import aggregate_case
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.policy import parse_policy
from tests.aggregation.builders import fake, neutral, real, refutes, says, shares, supports, unsure

LEVELS = (0, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 0.75, 0.9, 1)

for_every_strategy = pytest.mark.parametrize(
    ("kind", "strategy"), [(kind, strategy) for kind in Kind for strategy in kind.spec.strategies]
)


def judgment(chance, kind, position):
    level, source = chance.choice((*LEVELS, None)), chance.choice("abc")
    if kind is Kind.CLAIM:
        dated = {"published_at": chance.choice(("2020-01-01", "2020-01-08", "2021-06-01"))}
        return chance.choice((supports, refutes, neutral))(level, source=source, **chance.choice(({}, dated)))
    if kind is Kind.VIDEO:
        error = "timeout" if chance.random() < 0.1 else None
        return chance.choice((fake, real, unsure))(level, source=source, index=position, error=error)
    if kind is Kind.ITEM:
        return {"label": chance.choice((0, 1, 3, "")), "confidence": level, "source": source}
    return says(chance.choice(("1", "2", "3", None)), -2 if chance.random() < 0.03 else level, source=source)


def samples(kind, strategy):
    chance = random.Random(f"{kind} {strategy}")
    for _ in range(120):
        judgments = [judgment(chance, kind, position) for position in range(chance.randint(1, 9))]
        policy = {
            "strategy": strategy,
            "min_confidence": chance.choice((None, 0, 0.6)),
            "source_weights": chance.choice(({}, {}, {"a": 0, "b": 0.1}, {"c": 3})),
            "half_life_days": chance.choice((None, 7)),
            "ordered": strategy == "median" or (kind is Kind.ITEM and chance.random() < 0.3),
        }
        yield parse_case({"id": "c", kind.spec.list_name: judgments}), parse_policy(policy, kind)


@for_every_strategy
def test_shares_add_up_to_one_unless_there_is_no_weight(kind, strategy):
    for case, policy in samples(kind, strategy):
        result = aggregate_case(case, policy)
        total = sum(shares(result).values())

        assert total == pytest.approx(1) or (total == 0 and "undecided" in result["flags"])
        assert 0 <= (result["confidence"] or 0) <= 1
        assert 0 <= result["agreement"] <= 1


@for_every_strategy
def test_every_judgment_is_either_counted_or_excluded(kind, strategy):
    for case, policy in samples(kind, strategy):
        result = aggregate_case(case, policy)

        assert result["counted"] + len(result["excluded"]) == len(case.judgments)
        assert result["counted"] == sum(entry["count"] for entry in result["breakdown"])


@for_every_strategy
def test_order_changes_nothing_but_the_stated_tie_rules(kind, strategy):
    chance = random.Random(1)
    for case, policy in samples(kind, strategy):
        shuffled = replace(case, judgments=tuple(chance.sample(case.judgments, len(case.judgments))))
        one, other = aggregate_case(case, policy), aggregate_case(shuffled, policy)

        assert shares(one) == shares(other)
        if kind is not Kind.QUESTION:
            assert one | {"excluded": []} == other | {"excluded": []}
        elif not any(is_tied(case, policy, name) for name in (strategy, *voters_in(policy))):
            for name in ("verdict", "confidence", "agreement", "flags", "review_reasons", "error"):
                assert one[name] == other[name]


def voters_in(policy):
    return policy.ensemble if policy.strategy == "ensemble" else ()


def is_tied(case, policy, strategy):
    return "tie" in aggregate_case(case, policy.model_copy(update={"strategy": strategy}))["flags"]


@pytest.mark.parametrize("strategy", [strategy.value for strategy in AggregationStrategy])
def test_the_service_and_the_dashboard_never_differ(strategy):
    chance = random.Random(strategy)
    for _ in range(200):
        votes = (supports, refutes, neutral)
        evidence = [chance.choice(votes)(float(chance.choice(LEVELS))) for _ in range(chance.randint(1, 6))]
        minimum = chance.choice((None, 0.0, 0.8))

        result = aggregate({"evidence": evidence}, {"strategy": strategy, "min_confidence": minimum})
        face = get_verdict_aggregation_service().aggregate(
            [NLIResult(**one) for one in evidence], strategy, minimum
        )

        assert (face.verdict, face.confidence) == (result["verdict"], result["confidence"])
        assert (face.strategy_used, face.has_conflict) == (result["strategy"], result["has_conflict"])
        assert [face.support_score, face.refute_score, face.neutral_score] == list(shares(result).values())
        assert face.explanation == result["explanation"]
