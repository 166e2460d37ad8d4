"""A kind is one object, and shared code never asks for its name."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from aggregation import aggregate
from aggregation.kinds import videos
from aggregation.kinds.spec import KindSpec
from aggregation.labels import Kind
from aggregation.voting.ruling import Pick
from tests.aggregation.builders import fake, real

ROOT = Path(__file__).parents[2]
NAMES = "|".join(Kind)
# The typed Python API, a built-in judge and the reader of a tool are each made for some kinds, and say which.
OF_ONE_KIND = ("/kinds/", "/typed_api/", "/migrations/", "judges/settings.py", "judges/rubric.py", "/tools/")


def test_shared_code_names_no_kind():
    naming = re.compile(rf"""\bKind\.[A-Z]+\b|kind(["']\])? (==|!=|in|not in) \(?["']({NAMES})["']""")
    files = [
        *ROOT.glob("aggregation/**/*.py"),
        *ROOT.glob("verdicts/**/*.py"),
        *ROOT.glob("templates/**/*.html"),
    ]
    shared = [file for file in files if not any(part in file.as_posix() for part in OF_ONE_KIND)]

    assert len(shared) > 300
    assert [str(file.relative_to(ROOT)) for file in shared if naming.search(file.read_text())] == []


def test_a_kind_that_lacks_a_part_cannot_be_made():
    with pytest.raises(TypeError, match="lesson"):
        KindSpec(**{name: part for name, part in vars(Kind.CLAIM.spec).items() if name != "lesson"})


def test_a_new_strategy_is_one_function(monkeypatch):
    monkeypatch.setattr(videos, "STRATEGIES", type(videos.STRATEGIES)(videos.STRATEGIES))

    @videos.STRATEGIES.add("vote_share", "The side with the fewest frames wins.")
    def underdog(tally):
        label = min(tally.voted_for(), key=tally.count)
        return Pick(label, tally.shares[label], tally.shares[label])

    # The module does this once, when it is imported.
    spec = replace(videos.SPEC, strategies=videos.STRATEGIES.meanings())
    monkeypatch.setitem(vars(Kind.VIDEO), "spec", spec)
    result = aggregate({"frames": [real(), fake(), fake()]}, {"strategy": "underdog"})

    assert (result["verdict"], result["strategy"]) == ("AUTHENTIC", "underdog")
    assert "by underdog" in result["explanation"]
