"""What `aggregate_many` works out once for many cases is what each would have got alone."""

import random

import pandas as pd
import pytest

from aggregation import aggregate, aggregate_many, fit


def panels(count=400):
    chance = random.Random(0)
    oddities = [{"confidence": 0}, {"confidence": 0.4}, {"error": "timeout"}, {"label": ""}, *[{}] * 40]
    return [
        {
            "id": f"i-{number}",
            "gold": chance.choice([None, "1", "2", "low"]),
            "votes": [
                {"source": source, "label": chance.choice(["1", "1", "2", "low", "LOW", "7"])}
                | chance.choice(oddities)
                for source in chance.sample("abcd", chance.choice([2, 3]))
            ],
        }
        for number in range(count)
    ]


@pytest.mark.parametrize(
    "policy",
    [
        {},
        {"strategy": "unanimous"},
        {"strategy": "weighted_vote", "min_confidence": 0.5},
        {"strategy": "bayesian", "prior": {"2": 3}},
        {"strategy": "median", "labels": ["low", "1", "2"], "ordered": True},
        {"aliases": {"7": "2"}, "min_evidence": 3},
        {"source_weights": {"a": 3}},
        {"explanation_template": "{id} is {verdict}."},
    ],
    ids=lambda policy: "-".join(policy) or "default",
)
def test_cases_whose_votes_fall_alike_get_their_own_results(policy):
    cases = panels()
    assert aggregate_many(cases, policy) == [aggregate(case, policy) for case in cases]


@pytest.mark.parametrize("unlabelled", [False, True])
def test_a_model_still_tells_the_judges_apart(unlabelled):
    cases = panels()
    for case in cases:
        for vote in case["votes"]:
            vote["label"] = case["gold"] if vote["source"] in "ab" and case["gold"] else vote["label"]
    model = fit(cases, unlabelled=unlabelled, quiet=True)
    policy = {"strategy": model.strategy, "model": model}
    assert aggregate_many(cases, policy) == [aggregate(case, policy) for case in cases]


def test_changing_one_result_changes_no_other():
    cases = [{"id": name, "votes": ["yes", "no"]} for name in "abc"]
    first, second, third = aggregate_many(cases, {"strategy": "bayesian"})
    for result in (first, second):
        result["breakdown"][0].clear()
        for value in result.values():
            if isinstance(value, list):
                value.append("changed")
    assert third == aggregate(
        {"id": "c", "votes": [{"label": "yes"}, {"label": "no"}]}, {"strategy": "bayesian"}
    )


@pytest.mark.parametrize(
    "dtype", [object, "string[python]", "string[pyarrow]", "large_string[pyarrow]", "category"]
)
@pytest.mark.parametrize(
    "odd", [["id", "judge", "label"], ["# a remark", None, None], [None] * 3, ['="7"', "c", "no"]]
)
def test_a_frame_is_read_alike_whatever_holds_its_text_and_stands_between_its_rows(dtype, odd):
    rows = [
        ["7", "a", "no"],
        ["summer", "a", " yes "],
        ["7", "b", None],
        ["summer", "b", "yes"],
        ["8", "a", "no"],
    ]
    counted = [2 if odd[0] == '="7"' else 1, 2, 1]
    for given, expected in ((rows, [1, 2, 1]), ([*rows[:2], odd, *rows[2:]], counted)):
        found = aggregate_many(pd.DataFrame(given, columns=["id", "judge", "label"], dtype=dtype), quiet=True)
        assert list(found["id"]) == ["7", "summer", "8"]
        assert (list(found["verdict"]), list(found["counted"])) == (["no", "yes", "no"], expected)
