"""Each reviewer's work, by week: how much, how fast, how like the other reviewer's, and how right."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, pairwise
from operator import attrgetter

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from aggregation.answers.reading import matches_gold
from aggregation.answers.sameness import counted_as, plainly_same, same_verdict
from aggregation.labels import Labels
from aggregation.own_labels import label_key
from verdicts.models import Case, Event, EventKind, Project, Review, Stage
from verdicts.usecases.review.blindness import UNDER_AUDIT
from verdicts.usecases.review.reopening import REWORDED
from verdicts.usecases.team.estimates import Estimate, kappa_of, median_of, share_of

USUAL_WEEKS = 4
MOST_WEEKS = 104
_AT_A_TIME = 2_000


@dataclass(frozen=True)
class Row:
    """`week` is its Monday in UTC, or None for all the weeks together."""

    person: str
    week: date | None
    decided: int
    median_seconds: Estimate
    kappa: Estimate
    accuracy: Estimate


@dataclass(frozen=True)
class TeamFigures:
    since: date
    totals: list[Row]
    # Newest first.
    weeks: list[Row]


@dataclass
class _Work:
    cases: set[int] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    marks: list[bool] = field(default_factory=list)


def team_figures(*, project: Project, weeks: int = USUAL_WEEKS) -> TeamFigures:
    """This week and those before it. Nothing that is still hidden from reviewers has a part in a figure."""
    since = _monday(timezone.now()) - timedelta(weeks=weeks - 1)
    start = datetime.combine(since, time(), UTC)
    labels = None if project.spec.has_answers else project.labels
    work: dict[tuple[str, date | None], _Work] = defaultdict(_Work)

    def tallies(review: Review) -> list[_Work]:
        spans = (None, _monday(review.created_at)) if review.created_at >= start else ()
        return [work[review.author, week] for week in spans]

    for rows in _reviewed_since(project, start):
        audited = set(Case.objects.filter(UNDER_AUDIT, pk__in=rows).values_list("pk", flat=True))
        for row, group in groupby(_reviews_of(rows).defer("note"), attrgetter("case_id")):
            reviews = list(group)
            for review in reviews:
                for tally in tallies(review):
                    # A correction is neither another case nor a measure of how long one takes.
                    if row not in tally.cases and review.seconds is not None:
                        tally.seconds.append(review.seconds)
                    tally.cases.add(row)
            for review, pair in () if row in audited else _pairs(labels, reviews):
                for tally in tallies(review):
                    tally.pairs.append(pair)
        for review, is_right in _marks(labels, rows):
            for tally in tallies(review):
                tally.marks.append(is_right)
    found = [
        Row(
            person, week, len(each.cases), median_of(each.seconds), kappa_of(each.pairs), share_of(each.marks)
        )
        for (person, week), each in work.items()
    ]
    found.sort(key=lambda row: (since - (row.week or since), row.person.casefold()))
    return TeamFigures(since, [row for row in found if not row.week], [row for row in found if row.week])


def _monday(moment: datetime) -> date:
    day = moment.astimezone(UTC).date()
    return day - timedelta(days=day.weekday())


def _reviewed_since(project: Project, start: datetime) -> Iterator[list[int]]:
    # With the plain column, SQLite would read the project's cases instead of the recent reviews.
    recent = Review.objects.filter(created_at__gte=start).alias(project=F("case__project") + 0)
    rows = sorted(set(recent.filter(project=project.pk).values_list("case", flat=True)))
    return (rows[place : place + _AT_A_TIME] for place in range(0, len(rows), _AT_A_TIME))


def _reviews_of(rows: list[int]) -> QuerySet[Review]:
    return Review.objects.filter(case__in=rows).prefetch_related("by").order_by("case", "pk")


def _pairs(labels: Labels | None, in_order: list[Review]) -> Iterator[tuple[Review, tuple[str, str]]]:
    """Each of a first and a second review, with its own verdict and the other's."""
    for first, second in pairwise(in_order):
        if (first.stage, second.stage) == (Stage.FIRST, Stage.SECOND):
            one, other = first.verdict, second.verdict
            if labels is not None:
                one, other = _category(labels, one), _category(labels, other)
            elif one != other and plainly_same(one, other, second.result.data):
                other = one
            yield first, (one, other)
            yield second, (other, one)


def _category(labels: Labels, verdict: str) -> str:
    """The policy can respell or rename a label that people have already decided on."""
    return label_key(labels.named(verdict) or verdict)


def _marks(labels: Labels | None, rows: list[int]) -> Iterator[tuple[Review, bool]]:
    """Only a person's first review of a case counts, and only if it waited: otherwise its page showed the gold."""
    settled = Case.objects.filter(~Q(gold=""), pk__in=rows, queued_at=None)
    cases = settled.only("gold", "edits", "gold_at").in_bulk()
    rewordings = Event.objects.filter(case__in=list(cases), kind=EventKind.FLAGGED, note=REWORDED).order_by(
        "pk"
    )
    reworded_at = dict(rewordings.values_list("case", "created_at"))
    seen = set()
    for review in _reviews_of(list(cases)).select_related("result").iterator(_AT_A_TIME // 10):
        row = review.case_id
        if review.created_at >= reworded_at.get(row, review.created_at) and (row, review.author) not in seen:
            seen.add((row, review.author))
            if review.reasons:
                yield review, _is_right(labels, review, cases[row])


def _is_right(labels: Labels | None, review: Review, case: Case) -> bool:
    if labels is not None:
        return _category(labels, review.verdict) == _category(labels, case.gold)
    result, answer = review.result.data, counted_as(review.verdict, case.edits.get("merged", {})) or ""
    has_its_gold = case.gold_at is None or case.gold_at <= review.result.created_at
    if result and has_its_gold and result.get("correct") and same_verdict(answer, result["verdict"], result):
        return not review.overrules
    return matches_gold(answer, case.gold, result.get("answer_type", "auto") if result else "auto")
