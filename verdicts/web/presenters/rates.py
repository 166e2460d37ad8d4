"""Rates as rows of a chart. Places are percentages of its width."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from aggregation.shares.rows import Difference, Rate, group_key
from aggregation.wording import quoted
from verdicts.models import Project
from verdicts.usecases.projects.search import METADATA


@dataclass(frozen=True)
class Mark:
    name: str
    # The list's filter for its cases, if there is one.
    query: str
    rate: Rate

    @property
    def places(self) -> dict[str, str]:
        rate = self.rate
        shares = {
            "low": rate["low"],
            "high": rate["high"],
            "raw": rate["raw"],
            "estimate": rate["estimate"] or 0,
        }
        return {name: f"{100 * share:.2f}%" for name, share in shares.items()}


def present_rates(rates: list[Rate], project: Project, by: str, wanted: str) -> dict[str, Any]:
    """Without groups every label is a row. With them, one label is shown, and every group is."""
    spoken = str.capitalize if project.spec.has_answers else project.spec.labels.spoken
    labels = list(dict.fromkeys(rate["label"] for rate in rates))
    totals = {
        label: sum(rate["raw"] * rate["cases"] for rate in rates if rate["label"] == label)
        for label in labels
    }
    label = wanted if wanted in labels else max(labels, key=totals.__getitem__, default="")
    if by:
        keyed = [(group_key(rate["group"]), rate) for rate in rates if rate["label"] == label]
        marks = [Mark(key or "(none)", key and urlencode({METADATA + by: key}), rate) for key, rate in keyed]
    else:
        keyed, marks = [], [Mark(spoken(rate["label"]), "", rate) for rate in rates]
    return {
        "marks": marks,
        "label": label,
        "labels": [(each, spoken(each)) for each in labels],
        "groups": [(key, key or "(none)") for key, _ in keyed],
        "has_labels": any(rate["estimate"] is not None for rate in rates),
    }


def compared(differences: list[Difference], label: str, first: str, second: str) -> str:
    found = next(each for each in differences if each["label"] == label)
    one, other = (quoted(each or "(none)") for each in (first, second))
    if (gap := found["estimate"]) is None:
        return f"{one} and {other} cannot be compared until both have random labels."
    low, high = found["low"], found["high"]
    if gap < 0:
        one, other, gap, low, high = other, one, -gap, -high, -low
    verdict = "That is more than chance explains." if low > 0 else "That could be chance."
    return (
        f"The share is {100 * gap:.1f} points higher for {one} than for {other}. "
        f"With 90% confidence the gap is between {100 * low:+.1f} and {100 * high:+.1f}. {verdict}"
    )
