"""A project's counts."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from aggregation.flags import Flag
from aggregation.labels import VERDICTS, Kind
from verdicts.models import Hold, Project, Status


@dataclass(frozen=True)
class Stats:
    total: int
    statuses: dict[str, int]
    verdicts: dict[str, int]
    flags: dict[str, int]


def project_stats(project: Project) -> Stats:
    """Counts by status, final verdict and flag, from one pass over an index. Answers come commonest first."""
    statuses = Counter(dict.fromkeys(Status.values, 0))
    verdicts = Counter(dict.fromkeys(VERDICTS[Kind(project.kind)], 0))
    flags = Counter(dict.fromkeys([*(flag.value for flag in Flag), *Hold.values], 0))
    groups = project.cases.values_list("status", "final_verdict", "flags", "holds").annotate(cases=Count("*"))
    for status, verdict, result_flags, holds, count in groups:
        statuses[status] += count
        if verdict:
            verdicts[verdict] += count
        for flag in result_flags + holds:
            flags[flag] += count
    ordered = dict(verdicts.most_common() if project.kind == Kind.QUESTION else verdicts)
    return Stats(statuses.total(), dict(statuses), ordered, dict(flags))
