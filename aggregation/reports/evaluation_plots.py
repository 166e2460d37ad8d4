"""An evaluation's charts."""

from math import floor, log

from aggregation.learning.report import CandidateCount, StrategyScore
from aggregation.reports.plots import Line, Plot
from aggregation.reports.tables import as_range, as_share

_TOPS = (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


def reliability_plot(score: StrategyScore) -> Plot:
    bins = score["reliability"]
    lines = [
        Line("A tenth of the cases", [(each["confidence"], each["accuracy"]) for each in bins]),
        Line("Perfectly calibrated", [(0, 0), (1, 1)], "guide"),
    ]
    rows = [[as_share(each["confidence"]), as_share(each["accuracy"]), f"{each['cases']:,}"] for each in bins]
    return Plot(
        "reliability",
        "Reliability",
        "Confidence",
        "Accuracy",
        lines,
        [["Confidence", "Accuracy", "Cases"], *rows],
    )


def review_load_plot(score: StrategyScore, max_error: float | None) -> Plot:
    points = [(each["reviewed"], each["error"] or 0.0) for each in score["review_curve"]]
    lines = [Line("Reviewing the least confident first", points)]
    if (error := score["review"]["error"]) is not None:
        lines.append(Line("Under this policy", [(score["review"]["reviewed"], error)], "spot"))
    if max_error:
        lines.append(Line(f"Budget of {as_share(max_error)}", [(0, max_error), (1, max_error)], "guide"))
    highest = max(y for line in lines for _, y in line.points)
    across, up = "Cases reviewed", "Error among the rest"
    table = [[across, up], *([as_share(x), as_share(y)] for x, y in points)]
    return Plot(
        "load",
        "Error against review load",
        across,
        up,
        lines,
        table,
        next(top for top in _TOPS if top >= highest),
    )


def growth_table(counts: list[CandidateCount]) -> list[list[str]]:
    """Its headers come first."""
    has_scores = any(each["best_of_n"] is not None for each in counts)
    best = ["Best of N", "95% interval"] * has_scores
    rows = (
        [
            str(each["candidates"]),
            f"{each['cases']:,}",
            as_share(each["accuracy"]),
            as_range(each["interval"]),
            *[as_share(each["best_of_n"]), as_range(each["best_of_n_interval"])] * has_scores,
            as_share(each["any_right"]),
            as_range(each["any_right_interval"]),
        ]
        for each in counts
    )
    return [
        ["Candidates", "Cases", "Majority vote", "95% interval", *best, "Any is right", "95% interval"],
        *rows,
    ]


def growth_plot(counts: list[CandidateCount]) -> Plot | None:
    if len(counts) < 2:
        return None
    placed = [(log(each["candidates"]) / log(counts[-1]["candidates"]), each) for each in counts]
    best = [
        (x, share, ends)
        for x, each in placed
        if (share := each["best_of_n"]) is not None and (ends := each["best_of_n_interval"])
    ]
    lines = [
        Line(
            "Majority vote",
            [(x, each["accuracy"]) for x, each in placed],
            "main",
            [each["interval"] for each in counts],
        ),
        Line("Best of N", [point[:2] for point in best], "third", [point[2] for point in best]),
        Line(
            "Any candidate is right",
            [(x, each["any_right"]) for x, each in placed],
            "second",
            [each["any_right_interval"] for each in counts],
        ),
    ]
    ticks = [
        (100 * x, str(each["candidates"]))
        for x, each in placed
        if x == 1 or (x < 0.93 and each["candidates"].bit_count() == 1)
    ]
    return Plot(
        "growth",
        "Accuracy by number of candidates",
        "Candidates, drawn at random",
        "Accuracy, with 95% intervals",
        [line for line in lines if line.points],
        growth_table(counts),
        ticks=ticks,
        bottom=floor(10 * min(low for line in lines for low, _ in line.band)) / 10,
    )
