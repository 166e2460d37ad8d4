"""An evaluation's charts."""

from math import log
from typing import Any

from aggregation.labels import Kind
from aggregation.learning.report import CandidateCount, Report, StrategyScore
from verdicts.web.presenters.plots import Line, Plot
from verdicts.web.wording import counted, precise_percent, words

_TOPS = (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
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
        "plots": [_reliability(shown), _review_load(shown, report["max_error"])]
        if shown["reliability"]
        else [],
        "outvoted": _outvoted(report),
        "growth": _growth(report["by_candidates"]) if len(report["by_candidates"]) > 1 else None,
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


def _reliability(score: StrategyScore) -> Plot:
    bins = score["reliability"]
    lines = [
        Line("A tenth of the cases", [(each["confidence"], each["accuracy"]) for each in bins]),
        Line("Perfectly calibrated", [(0, 0), (1, 1)], "guide"),
    ]
    rows = [
        [precise_percent(each["confidence"]), precise_percent(each["accuracy"]), f"{each['cases']:,}"]
        for each in bins
    ]
    return Plot(
        "reliability",
        "Reliability",
        "Confidence",
        "Accuracy",
        lines,
        [["Confidence", "Accuracy", "Cases"], *rows],
    )


def _review_load(score: StrategyScore, max_error: float | None) -> Plot:
    points = [(each["reviewed"], each["error"] or 0.0) for each in score["review_curve"]]
    lines = [Line("Reviewing the least confident first", points)]
    if (error := score["review"]["error"]) is not None:
        lines.append(Line("Under this policy", [(score["review"]["reviewed"], error)], "spot"))
    if max_error:
        lines.append(
            Line(f"Budget of {precise_percent(max_error)}", [(0, max_error), (1, max_error)], "guide")
        )
    highest = max(y for line in lines for _, y in line.points)
    across, up = "Cases reviewed", "Error among the rest"
    table = [[across, up], *([precise_percent(x), precise_percent(y)] for x, y in points)]
    return Plot(
        "load",
        "Error against review load",
        across,
        up,
        lines,
        table,
        next(top for top in _TOPS if top >= highest),
    )


def _growth(counts: list[CandidateCount]) -> Plot:
    places = [log(each["candidates"]) / log(counts[-1]["candidates"]) for each in counts]
    placed = list(zip(places, counts, strict=True))
    lines = [
        Line("Majority vote is right", [(x, each["accuracy"]) for x, each in placed]),
        Line("Some candidate is right", [(x, each["any_right"]) for x, each in placed], "second"),
    ]
    rows = [
        [
            str(each["candidates"]),
            precise_percent(each["accuracy"]),
            precise_percent(each["any_right"]),
            f"{each['cases']:,}",
        ]
        for each in counts
    ]
    table = [["Candidates", *(line.label for line in lines), "Cases"], *rows]
    ticks = [
        (100 * x, str(each["candidates"]))
        for x, each in placed
        if x == 1 or (x < 0.93 and each["candidates"].bit_count() == 1)
    ]
    return Plot(
        "growth",
        "Accuracy by number of candidates",
        "Candidates, drawn at random",
        "Accuracy",
        lines,
        table,
        ticks=ticks,
    )
