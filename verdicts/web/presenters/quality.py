"""An evaluation, for the Quality page."""

from typing import Any

from aggregation.labels import Kind
from aggregation.learning.report import Report
from aggregation.reports.evaluation_plots import growth_plot, reliability_plot, review_load_plot
from verdicts.web.wording import counted, words

_SHADES = 4


def present_report(report: Report, strategy: str) -> dict[str, Any]:
    """`strategy` names the one whose details are shown; by default, the one in force."""
    by_name = {each["strategy"]: each for each in report["strategies"]}
    in_force = by_name[report["strategy"]]
    shown = by_name.get(strategy, in_force)
    return {
        "in_force": in_force,
        "shown": shown,
        "confusion": shaded(shown["confusion"], report["kind"]),
        "plots": [reliability_plot(shown), review_load_plot(shown, report["max_error"])]
        if shown["reliability"]
        else [],
        "outvoted": _outvoted(report),
        "growth": growth_plot(report["by_candidates"]),
    }


def _outvoted(report: Report) -> str:
    count, listed = report["outvoted_count"], len(report["outvoted"])
    told = f"{counted(count, 'case')} under {words(report['strategy']).lower()} in which it was given and not picked"
    return f"{told}; the closest {listed} are shown" if count > listed else told


def shaded(matrix: dict[str, dict[str, int]], kind: str) -> dict[str, Any]:
    name = str.capitalize if Kind(kind).spec.has_answers else Kind(kind).spec.labels.spoken
    largest = max(count for row in matrix.values() for count in row.values()) or 1
    return {
        "verdicts": [name(verdict) or "No verdict" for verdict in next(iter(matrix.values()))],
        "rows": [
            (name(truth), [(count, -(-count * _SHADES // largest)) for count in row.values()])
            for truth, row in matrix.items()
        ],
    }
