"""An evaluation as text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from aggregation.learning.report import Report, Score, StrategyScore
from aggregation.wording import excerpt, percent

_LOADS_SHOWN = 10
_ROWS_SHOWN = 15


def report_text(report: Report) -> str:
    chosen = next(each for each in report["strategies"] if each["strategy"] == report["strategy"])
    heading = f"{report['cases']:,} {report['kind']}{'s' * (report['cases'] != 1)} with gold"
    parts = [
        _strategies(report, heading),
        "\n".join(report["notes"]),
        *_details(chosen, report),
        *_voters(report),
    ]
    return "\n\n".join(filter(None, parts))


def _strategies(report: Report, heading: str) -> str:
    rows = [
        [
            each["strategy"],
            *_score(each),
            _number(each["calibration_error"]),
            _share(each["review"]["reviewed"]),
            _share(each["review"]["error"]),
        ]
        for each in report["strategies"]
    ]
    rows.append([f"always {_plain(report['baseline']['label'])}", *_score(report["baseline"]), "-", "-", "-"])
    headers = [
        "strategy",
        "accuracy",
        "95% interval",
        "macro-F1",
        "calibration error",
        "to review",
        "error of rest",
    ]
    return _table(heading, headers, rows)


def _details(chosen: StrategyScore, report: Report) -> Iterator[str]:
    name, matrix = chosen["strategy"], chosen["confusion"]
    yield _table(
        f"Confusion matrix of {name} (--strategy shows another)",
        ["truth \\ verdict", *(_plain(each) or "(none)" for each in next(iter(matrix.values())))],
        ([_plain(truth), *map(str, counts.values())] for truth, counts in matrix.items()),
    )
    yield _table(
        f"Reliability of {name}",
        ["cases", "confidence", "accuracy"],
        (
            [str(each["cases"]), _share(each["confidence"]), _share(each["accuracy"])]
            for each in chosen["reliability"]
        ),
    )
    budget, curve = report["max_error"], chosen["review_curve"]
    yield _table(
        f"Error against review load of {name}, reviewing the least confident first"
        + (f" (* within the budget of {percent(budget)})" if budget else ""),
        ["to review", "error of rest"],
        (
            [
                _share(each["reviewed"]),
                "* " * ((each["error"] or 0) <= (budget or -1)) + _share(each["error"]),
            ]
            for each in curve[:: len(curve) // (_LOADS_SHOWN + 1) + 1]
        ),
    )


def _voters(report: Report) -> Iterator[str]:
    yield _table(
        "Commonest sources, each by itself",
        ["source", "cases", "took a side", "accuracy", "95% interval"],
        (
            [
                _plain(each["source"]) or "(none)",
                str(each["cases"]),
                str(each["decided"]),
                _share(each["accuracy"]),
                _range(each["interval"]),
            ]
            for each in report["sources"][:_ROWS_SHOWN]
        ),
    )
    yield _table(
        "Majority vote by the number of candidates",
        ["candidates", "cases", "accuracy", "any is right"],
        (
            [str(each["candidates"]), str(each["cases"]), _share(each["accuracy"]), _share(each["any_right"])]
            for each in report["by_candidates"]
        ),
    )
    shown = report["outvoted"][:_ROWS_SHOWN]
    yield _table(
        f"Right answer outvoted under {report['strategy']}: {len(shown)} of {report['outvoted_count']:,} shown",
        ["id", "gold", "votes", "verdict", "votes"],
        (
            [
                _plain(each["id"]),
                _plain(each["gold"]),
                str(each["gold_votes"]),
                _plain(each["verdict"] or "-"),
                str(each["verdict_votes"]),
            ]
            for each in shown
        ),
    )


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    if not (listed := list(rows)):
        return ""
    alignment = ["left", *["right"] * (len(headers) - 1)]
    return f"{title}\n{tabulate(listed, headers, disable_numparse=True, colalign=alignment)}"


def _score(score: Score) -> list[str]:
    return [_share(score["accuracy"]), _range(score["interval"]), _number(score["macro_f1"])]


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _number(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def _range(interval: Sequence[float]) -> str:
    return " to ".join(map(_share, interval))


def _plain(text: str) -> str:
    """Someone's text, without the control characters that a terminal would act on."""
    return "".join(each if each.isprintable() else "\ufffd" for each in excerpt(text, 40))
