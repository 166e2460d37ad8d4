"""Fitting to cases and evaluating them, for Python and for the commands alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from aggregation.cases import Case
from aggregation.errors import InvalidInput, check_share
from aggregation.learning.evaluation import evaluate
from aggregation.learning.examples import Example
from aggregation.learning.fitting import fit
from aggregation.learning.grid import Grid
from aggregation.learning.model import Model
from aggregation.learning.panel import assess_panel
from aggregation.learning.report import Evaluation, Report
from aggregation.learning.unlabelled import fit_unlabelled
from aggregation.many.batches import without_collecting
from aggregation.policy import Policy
from aggregation.progress import Progress
from aggregation.reports.evaluation import evaluation_parts
from aggregation.reports.panel import panel_parts
from aggregation.reports.tables import Part


def fit_to(
    cases: Sequence[Case], policy: Policy, max_error: float | None, *, unlabelled: bool, progress: Progress
) -> Model:
    if max_error is not None:
        check_share("max_error", max_error, 0.05)
    if not unlabelled:
        return fit(
            [Example(case, is_random=True) for case in cases], policy, max_error=max_error, progress=progress
        ).model
    if max_error is not None:
        raise InvalidInput.at("max_error", "needs labels; leave it out, or do not fit without them")
    progress("Weighing the sources", 0)
    return fit_unlabelled(Grid([replace(case, gold=None) for case in cases], policy))


@without_collecting()
def evaluate_all(cases: Sequence[Case], policy: Policy, progress: Progress) -> Evaluation:
    progress("Counting the judgments", 0)
    grid = Grid(cases, policy)
    report = cast(Report, {"kind": str(grid.kind), "cases": 0, "strategies": []})
    if grid.is_labelled.any():
        report = evaluate([Example(case, is_random=True) for case in grid.cases], policy, grid, progress)
        if policy.model and policy.model.labels:
            report["notes"].append("The model's figures hold only if it was not fitted on these cases.")
    progress("Comparing the judges", 0)
    return {**report, "panel": assess_panel(grid)}


def evaluation_with_panel(report: Evaluation, *, matrices: bool = False) -> Iterator[Part]:
    if report["strategies"]:
        yield from evaluation_parts(report)
    yield from panel_parts(report["panel"], matrices=matrices)
