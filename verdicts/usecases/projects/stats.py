"""A project's counts. They are read from `CaseCount`, never from the cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from aggregation.flags import Flag
from aggregation.own_labels import label_key
from verdicts.models import CaseCount, Facet, Hold, Project, Status


@dataclass(frozen=True)
class Stats:
    total: int
    statuses: dict[str, int]
    verdicts: dict[str, int]
    flags: dict[str, int]


def counts_of(project: Project, facet: Facet, *, most: int | None = None) -> Counter[str]:
    """Commonest first."""
    rows = project.counts.filter(facet=facet, cases__gt=0).order_by("-cases", "name")
    return Counter(dict(rows.values_list("name", "cases")[:most]))


def statuses_by_project(projects: Iterable[Project]) -> dict[int, Counter[str]]:
    found = {project.pk: Counter[str]() for project in projects}
    rows = CaseCount.objects.filter(project__in=found, facet=Facet.STATUS)
    for project, status, cases in rows.values_list("project", "name", "cases"):
        found[project][status] = cases
    return found


def project_stats(project: Project, *, most_verdicts: int | None = None) -> Stats:
    """Counts by status, final verdict and flag. Answers come commonest first."""
    # Pipelines poll this. Only a project's answers can be too many to read with the rest.
    together = [Facet.STATUS, Facet.FLAG, *([Facet.VERDICT] if most_verdicts is None else [])]
    counts = defaultdict[str, Counter[str]](Counter)
    rows = project.counts.filter(facet__in=together, cases__gt=0).order_by("-cases", "name")
    for facet, name, cases in rows.values_list("facet", "name", "cases"):
        counts[facet][name] = cases
    if most_verdicts:
        counts[Facet.VERDICT] = counts_of(project, Facet.VERDICT, most=most_verdicts)
    statuses = dict.fromkeys(Status.values, 0) | counts[Facet.STATUS]
    labels = project.labels
    verdicts = dict.fromkeys(labels, 0)
    for name, cases in counts[Facet.VERDICT].items():
        # A label can have been respelled since some cases got it.
        same = next(
            (each for each in labels if label_key(each) == label_key(labels.named(name) or name)), name
        )
        verdicts[same] = verdicts.get(same, 0) + cases
    flags = dict.fromkeys([*(flag.value for flag in Flag), *Hold.values], 0) | counts[Facet.FLAG]
    return Stats(sum(statuses.values()), statuses, verdicts, flags)
