"""The Judges page's rows, and one judge in detail."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from aggregation.labels import Kind
from aggregation.learning.panel_report import JudgeScore, PanelReport
from aggregation.learning.panel_summary import alpha_in_words
from aggregation.policy import FITTED, LEARNED, Policy
from verdicts.web.presenters.quality import shaded

# A smaller lean is not worth a reader's eye in the table.
_PLAIN_LEAN = 0.05


@dataclass(frozen=True)
class Row:
    judge: JudgeScore
    # By the policy in force, which may be newer than the figures.
    is_dropped: bool
    is_picked: bool
    is_copy: bool
    lean: str
    # What the vote gains without it, in points.
    change: str
    query: str


def present_panel(report: PanelReport, rules: Policy, chosen: str | None) -> dict[str, Any]:
    """`chosen` names the judge whose details are shown."""
    subset, spoken = report["subset"], Kind(report["kind"]).spec.labels.spoken
    picked = subset["sources"] if subset else []
    copies = {source for group in report["near_copies"] for source in group["sources"]}
    spare = [
        source
        for judge in report["judges"]
        if subset and (source := judge["source"]) not in picked and rules.source_weights.get(source) != 0
    ]
    rows = [
        Row(
            judge,
            is_dropped=rules.source_weights.get(judge["source"]) == 0,
            is_picked=bool(spare) and judge["source"] in picked,
            is_copy=judge["source"] in copies,
            lean=spoken(lean["label"])
            if (lean := judge["lean"]) and lean["given"] - lean["true"] >= _PLAIN_LEAN
            else "",
            change=_points(judge["accuracy_without"], report["accuracy"]),
            query=urlencode({"source": judge["source"]}),
        )
        for judge in report["judges"]
    ]
    shown = next((row for row in rows if row.judge["source"] == chosen), None)
    # Dropping the rest is advised only if the subset held its own against what the project does now.
    rivals = (
        [each for each in subset["against"] if each["strategy"] != LEARNED or rules.strategy in FITTED]
        if subset
        else []
    )
    is_safe = not report["unlisted"] and all(each["finding"] in ("better", "as_good") for each in rivals)
    return {
        "rows": rows,
        "is_all_labelled": report["labelled"] == report["cases"],
        "shown": shown,
        "confusion": _confusion(shown.judge, report["kind"]) if shown else None,
        "agreement": report["alpha"] is not None and alpha_in_words(report["alpha"]),
        "spare": len(spare) if is_safe else 0,
        "spare_query": urlencode({"source": spare}, doseq=True),
        "rivals": [
            (each, " to ".join(_points(end, 0) for end in each["interval"]), _points(each["difference"], 0))
            for each in (subset["against"] if subset else [])
        ],
    }


def _points(after: float | None, before: float | None) -> str:
    if after is None or before is None:
        return ""
    points = round(100 * (after - before), 1)
    return f"{points:+.1f}".replace("-", "\N{MINUS SIGN}") if points else "0.0"


def _confusion(judge: JudgeScore, kind: str) -> dict[str, Any] | None:
    if not (matrix := judge["confusion"]):
        return None
    labels = list(dict.fromkeys([*matrix, *(label for row in matrix.values() for label in row)]))
    return shaded(
        {truth: {label: row.get(label, 0) for label in labels} for truth, row in matrix.items()}, kind
    )
