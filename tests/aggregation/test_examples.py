import json
from pathlib import Path

import pytest

from aggregation import aggregate

FILES = sorted((Path(__file__).parents[1] / "examples").glob("*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_worked_examples_are_found():
    assert {"rules", "answers", "answers-reported"} <= {path.stem for path in FILES}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_worked_example_gives_its_expected_result(case):
    result = aggregate(case, {"strategy": case["metadata"].get("strategy")})

    for name, expected in case["metadata"]["expect"].items():
        if name == "has_flag":
            assert expected in result["flags"]
        elif name == "answers":
            assert len(result["breakdown"]) == expected
        elif type(expected) in (int, float):
            assert result[name] == pytest.approx(expected, abs=0.001), name
        else:
            assert result[name] == expected, name
