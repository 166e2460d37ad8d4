"""Each reviewer's work, by week: how much, how fast, how like the other reviewer's, and how right."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils import timezone

from aggregation.answers.reading import matches_gold
from aggregation.answers.sameness import counted_as, plainly_same, same_verdict
from aggregation.labels import Labels
from aggregation.own_labels import label_key
from verdicts.models import Case, Event, EventKind, Project, Review, Stage, User, VerificationResult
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


class _Decision(NamedTuple):
    """What the figures need of a review. A month has too many to make a model instance of each."""

    case: int
    author: str
    created_at: datetime
    seconds: float | None
    stage: str
    verdict: str
    result: int


def team_figures(*, project: Project, weeks: int = USUAL_WEEKS) -> TeamFigures:
    """This week and those before it. Nothing that is still hidden from reviewers has a part in a figure."""
    since = _monday(timezone.now()) - timedelta(weeks=weeks - 1)
    start = datetime.combine(since, time(), UTC)
    labels = None if project.spec.has_answers else project.labels
    work: dict[tuple[str, date | None], _Work] = defaultdict(_Work)

    @cache
    def of_week(author: str, number: int) -> list[_Work]:
        return [work[author, None], work[author, since + timedelta(weeks=number)]] if number >= 0 else []

    def tallies(review: Review | _Decision) -> list[_Work]:
        return of_week(review.author, (review.created_at - start).days // 7)

    for rows, audited, with_gold in _reviewed_since(project, start):
        for row, group in groupby(_decisions_on(rows), attrgetter("case")):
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
        for marked, is_right in _marks(labels, with_gold):
            for tally in tallies(marked):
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


def _reviewed_since(project: Project, start: datetime) -> Iterator[tuple[list[int], set[int], list[int]]]:
    """Runs of cases' rows, each with those of them that are under audit, and those that have gold."""
    recent = Review.objects.filter(created_at__gte=start).values("case")
    marks = (ExpressionWrapper(each, BooleanField()) for each in (UNDER_AUDIT, ~Q(gold="")))
    # Told the project, either database would read its cases instead of the recent reviews.
    of_all = Case.objects.filter(pk__in=recent).values_list("project", "pk", *marks)
    found = sorted(each[1:] for each in of_all if each[0] == project.pk)
    for run in (found[place : place + _AT_A_TIME] for place in range(0, len(found), _AT_A_TIME)):
        yield (
            [row for row, *_ in run],
            {row for row, is_audited, _ in run if is_audited},
            [row for row, _, has_gold in run if has_gold],
        )


def _decisions_on(rows: list[int]) -> Iterator[_Decision]:
    names = ("case", "imported_name", "by", "created_at", "seconds", "stage", "verdict", "result")
    found = list(_reviews_of(rows).prefetch_related(None).values_list(*names))
    people = {row: str(user) for row, user in User.objects.in_bulk({each[2] for each in found}).items()}
    return (_Decision(row, name or str(people.get(by)), *rest) for row, name, by, *rest in found)


def _reviews_of(rows: list[int]) -> QuerySet[Review]:
    return Review.objects.filter(case__in=rows).prefetch_related("by").order_by("case", "pk")


def _pairs(labels: Labels | None, in_order: list[_Decision]) -> Iterator[tuple[_Decision, tuple[str, str]]]:
    """Each of a first and a second review, with its own verdict and the other's."""
    for first, second in pairwise(in_order):
        if (first.stage, second.stage) == (Stage.FIRST, Stage.SECOND):
            one, other = first.verdict, second.verdict
            if labels is not None:
                one, other = _category(labels, one), _category(labels, other)
            elif one != other and plainly_same(
                one, other, VerificationResult.objects.get(pk=second.result).data
            ):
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
