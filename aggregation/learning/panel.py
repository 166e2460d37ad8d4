"""Which judges to trust: each source beside the others and, where there are labels, beside the truth."""

from collections import Counter

import numpy as np

from aggregation.learning.agreement import compare_pairs, groups_of, krippendorffs_alpha, with_the_others
from aggregation.learning.dropping import MIN_LABELS, PlainVote, smallest_subset
from aggregation.learning.grid import Grid
from aggregation.learning.metrics import interval, share
from aggregation.learning.model import MAX_SOURCES
from aggregation.learning.panel_report import JudgeScore, Lean, NearCopies, PanelReport
from aggregation.learning.panel_summary import summarise
from aggregation.wording import amount

# Past so many sources, one is listed only if it is in enough cases to say something about it.
_ALWAYS_LISTED = 40
_MIN_CASES = 10
# A panel's member is in at least this share of the cases. The websites behind a claim's passages are not.
_REGULAR = 0.2


def assess_panel(grid: Grid) -> PanelReport:
    frequent = sum(count >= _MIN_CASES for count in grid.seen.values())
    listed = range(min(max(frequent, _ALWAYS_LISTED), MAX_SOURCES, len(grid.sources)))
    vote, agreements, labelled = PlainVote(grid), with_the_others(grid), int(grid.is_labelled.sum())
    judges = [_judge(vote, source, agreements[source]) for source in listed]
    members = [
        source
        for source, judge in enumerate(judges)
        if not judge["is_dropped"] and judge["cases"] >= _REGULAR * len(grid.cases)
    ]
    is_a_panel = len(members) > 1
    report: PanelReport = {
        "kind": str(grid.kind),
        "cases": len(grid.cases),
        "labelled": labelled,
        "summary": [],
        "judges": sorted(judges, key=_rank),
        "unlisted": len(grid.sources) - len(judges),
        "alpha": krippendorffs_alpha(grid),
        "near_copies": _near_copies(grid),
        "accuracy": share(int(vote.hits(vote.everyone).sum()), labelled) if labelled else None,
        "subset": smallest_subset(vote, members) if is_a_panel else None,
        "notes": [],
    }
    report["summary"] = summarise(report, is_a_panel=is_a_panel)
    if report["unlisted"]:
        report["notes"].append(
            f"Only the {len(judges)} commonest sources are listed. The other {report['unlisted']:,} are each in "
            f"at most {amount(grid.seen[grid.sources[len(judges)]], 'case')}."
        )
    if is_a_panel and not report["subset"]:
        report["notes"].append(
            f"Finding the fewest judges that will do takes about {2 * MIN_LABELS + 10} labels."
        )
    return report


def _rank(judge: JudgeScore) -> tuple[float, float, str]:
    accuracy, agreement = (-1 if each is None else each for each in (judge["accuracy"], judge["agreement"]))
    return -accuracy, -agreement, judge["source"]


def _judge(vote: PlainVote, source: int, agreement: float | None) -> JudgeScore:
    grid, name = vote.grid, vote.grid.sources[source]
    voiced = grid.voice_row[grid.voice_source == source]
    rows = voiced[grid.is_labelled[grid.row_case[voiced]]]
    count, correct = len(rows), int(grid.row_right[rows].sum())
    truths, said = grid.truth[grid.row_case[rows]].tolist(), grid.row_label[rows].tolist()
    true, given = Counter(truths), Counter(said)
    by_chance = sum(true[label] * times for label, times in given.items()) / max(count, 1)
    has_labels, is_dropped = count and not grid.kind.spec.has_answers, not grid.weights[source]
    labelled = int(grid.is_labelled.sum())
    return {
        "source": name,
        "is_dropped": is_dropped,
        "cases": grid.seen[name],
        "decided": len(voiced),
        "agreement": agreement,
        "labelled": count,
        "correct": correct,
        "accuracy": share(correct, count) if count else None,
        "interval": interval(correct, count) if count else None,
        "kappa": share(correct - by_chance, count - by_chance) if by_chance < count else None,
        "lean": _lean(grid, given, true) if has_labels else None,
        "confusion": _confusion(grid, truths, said) if has_labels else None,
        "accuracy_without": share(int(vote.hits(vote.everyone - vote.votes_of(source)).sum()), labelled)
        if labelled and not is_dropped
        else None,
    }


def _lean(grid: Grid, given: Counter[int], true: Counter[int]) -> Lean | None:
    label = max(sorted(given), key=lambda each: given[each] - true[each])
    if given[label] <= true[label]:
        return None
    count = given.total()
    return {
        "label": grid.labels[label],
        "given": share(given[label], count),
        "true": share(true[label], count),
    }


def _confusion(grid: Grid, truths: list[int], said: list[int]) -> dict[str, dict[str, int]]:
    matrix: dict[str, dict[str, int]] = {}
    for (truth, label), count in sorted(Counter(zip(truths, said, strict=True)).items()):
        matrix.setdefault(grid.labels[truth] if truth >= 0 else "", {})[grid.labels[label]] = count
    return matrix


def _near_copies(grid: Grid) -> list[NearCopies]:
    pairs = compare_pairs(grid)
    found: list[NearCopies] = []
    for group in groups_of(pairs.are_near_copies):
        agreed, shared = (
            np.triu(each[np.ix_(group, group)], 1).sum() for each in (pairs.agreed, pairs.shared)
        )
        found.append(
            {
                "sources": [grid.sources[each] for each in group],
                "agreement": share(float(agreed), float(shared)),
            }
        )
    return found
