"""An evaluation as tables and charts."""

from collections.abc import Iterator
from typing import Final

from aggregation.learning.report import Day, Report, Score, StrategyScore
from aggregation.reports.evaluation_plots import growth_plot, growth_table, reliability_plot, review_load_plot
from aggregation.reports.tables import Part, Table, as_number, as_range, as_share, printable, table
from aggregation.wording import percent

_LOADS_SHOWN = 10
_ROWS_SHOWN = 15
_MISTAKES: Final = ("cases", "misses", "cleared_misses", "false_alarms", "cleared_false_alarms")


def evaluation_parts(report: Report) -> Iterator[Part]:
    chosen = next(each for each in report["strategies"] if each["strategy"] == report["strategy"])
    yield _strategies(report, f"{report['cases']:,} {report['kind']}{'s' * (report['cases'] != 1)} with gold")
    yield "\n".join(
        [*report["notes"], f"The details below are of {chosen['strategy']}, the strategy in force."]
    )
    yield from _details(chosen, report)
    yield from _voters(report)


def _strategies(report: Report, heading: str) -> Table:
    rows = [
        [
            each["strategy"],
            *_score(each),
            as_number(each["calibration_error"]),
            as_share(each["review"]["reviewed"]),
            as_share(each["review"]["error"]),
        ]
        for each in report["strategies"]
    ]
    rows.append(
        [f"always {printable(report['baseline']['label'])}", *_score(report["baseline"]), "-", "-", "-"]
    )
    headers = [
        "strategy",
        "accuracy",
        "95% interval",
        "macro-F1",
        "calibration error",
        "to review",
        "error of rest",
    ]
    return table(heading, headers, rows)


def _details(chosen: StrategyScore, report: Report) -> Iterator[Part]:
    name, matrix = chosen["strategy"], chosen["confusion"]
    yield table(
        f"Confusion matrix of {name}",
        ["truth \\ verdict", *(printable(each) or "(none)" for each in next(iter(matrix.values())))],
        ([printable(truth), *map(str, counts.values())] for truth, counts in matrix.items()),
    )
    yield table(
        f"Misses and false alarms of {name}",
        ["label", "cases", "missed", "of those, cleared", "false alarms", "of those, cleared"],
        (
            [printable(each["label"]), *(str(each[count]) for count in _MISTAKES)]
            for each in chosen.get("mistakes", ())
        ),
    )
    if cost := chosen.get("cost"):
        yield f"Mistakes cost {cost['verdicts']:.3f} a case, and {cost['after_review']:.3f} after review."
    if day := chosen.get("day"):
        yield _day(day)
    if chosen["reliability"]:
        yield reliability_plot(chosen)
        yield review_load_plot(chosen, report["max_error"])
    yield table(
        f"Reliability of {name}",
        ["cases", "confidence", "accuracy"],
        (
            [str(each["cases"]), as_share(each["confidence"]), as_share(each["accuracy"])]
            for each in chosen["reliability"]
        ),
    )
    budget, curve = report["max_error"], chosen["review_curve"]
    yield table(
        f"Error against review load of {name}, reviewing the least confident first"
        + (f" (* within the budget of {percent(budget)})" if budget else ""),
        ["to review", "error of rest"],
        (
            [
                as_share(each["reviewed"]),
                "* " * ((each["error"] or 0) <= (budget or -1)) + as_share(each["error"]),
            ]
            for each in curve[:: len(curve) // (_LOADS_SHOWN + 1) + 1]
        ),
    )


def _day(day: Day) -> str:
    expected = (
        "" if day["expected_error"] is None else f", where {as_share(day['expected_error'])} is expected"
    )
    return (
        f"As one day's cases: {day['reviews']:,} reviewed ({day['audits']:,} as audits) and {day['deferred']:,} "
        f"deferred. The error among all that are not reviewed is {as_share(day['error'])}{expected}."
    )


def _voters(report: Report) -> Iterator[Part]:
    if plot := growth_plot(report["by_candidates"]):
        yield plot
    headers, *rows = growth_table(report["by_candidates"])
    yield table(
        "Accuracy by the number of candidates", [each[0].lower() + each[1:] for each in headers], rows
    )
    shown = report["outvoted"][:_ROWS_SHOWN]
    yield table(
        f"Right answer outvoted under {report['strategy']}: {len(shown)} of {report['outvoted_count']:,} shown",
        ["id", "gold", "votes", "verdict", "votes"],
        (
            [
                printable(each["id"]),
                printable(each["gold"]),
                str(each["gold_votes"]),
                printable(each["verdict"] or "-"),
                str(each["verdict_votes"]),
            ]
            for each in shown
        ),
    )


def _score(score: Score) -> list[str]:
    return [as_share(score["accuracy"]), as_range(score["interval"]), as_number(score["macro_f1"])]
