import doctest
from pathlib import Path

import pytest

REFERENCE = Path(__file__).parents[2] / "docs" / "reference"


@pytest.mark.parametrize("page", ["python.md", "data-frames.md"])
def test_the_examples_in_the_manual_give_what_they_show(page):
    outcome = doctest.testfile(str(REFERENCE / page), module_relative=False, encoding="utf-8")

    assert outcome.attempted > 0
    assert outcome.failed == 0
