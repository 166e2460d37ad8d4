"""A project's rates, from the labels whose chance of being picked is known."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from aggregation.answers.sameness import same_verdict
from aggregation.errors import check_share
from aggregation.shares.rows import RIGHT, WRONG, Row, group_key, group_of, no_such_field, with_one_spelling
from aggregation.signing.progress import Finding, Role
from verdicts.models import Case, Project, SignOffState, User
from verdicts.usecases.learning.labels import is_all_labelled, random_ones
from verdicts.usecases.review.blindness import hidden_from

if TYPE_CHECKING:
    from aggregation.shares.estimating import Shares

_FIELDS_FROM = 500
_MOST_VALUES = 50
# From here on, an open sign-off's sample tells more than its first random cases do.
_ENOUGH = 10


@dataclass(frozen=True)
class _Samples:
    """Which of a sign-off's cases speak for its undecided ones. Doubtful cases can only speak for themselves."""

    rows: set[int]
    # Otherwise it has only its first random cases, and the doubtful ones are among those that they speak for.
    has_begun: bool
    earlier: set[int]


def shares_in(project: Project, *, by: str | None = None, confidence: float = 0.9, viewer: User) -> "Shares":
    """Cases whose verdict is hidden from the viewer are left out, since a small group would give it away."""
    from aggregation.shares.estimating import Shares  # Loads scipy.

    check_share("confidence", confidence, 0.9)
    rows = list(_rows(project, project.cases.exclude(hidden_from(viewer)), by))
    if by and rows and all(row.group is None for row in rows):
        raise no_such_field(by, fields_to_group_by(project))
    rows, labels = (rows, [RIGHT]) if project.spec.has_answers else with_one_spelling(rows, project.labels)
    return Shares(rows, labels, confidence)


def fields_to_group_by(project: Project) -> list[str]:
    """Those of the newest and the oldest cases' metadata that take a few values."""
    values = {
        (name, group_key(group_of(metadata, name)))
        for order in ("pk", "-pk")
        for metadata in project.cases.order_by(order).values_list("metadata", flat=True)[:_FIELDS_FROM]
        for name in metadata
    }
    return sorted(
        name for name, count in Counter(name for name, _ in values).items() if count <= _MOST_VALUES
    )


def _rows(project: Project, cases: QuerySet[Case], by: str | None) -> Iterator[Row]:
    samples, is_census = _samples(project), is_all_labelled(project)
    names = (
        "pk",
        "verdict",
        "confidence",
        "doubt",
        "gold",
        "review",
        "review_verdict",
        "answer_type",
        "sign_off",
        "is_random",
    )
    read: QuerySet[Any] = cases.annotate(is_random=random_ones(project)).order_by("external_id")
    for case in read.values_list(*names, *["metadata"] * bool(by), named=True).iterator():
        verdict, truth = _said(project, case)
        sample, is_sampled, is_usable = samples.get(case.sign_off), bool(case.is_random), is_census
        if sample:
            is_sampled = case.pk in sample.rows
            is_usable = is_census or sample.has_begun or case.pk in sample.earlier
        group = group_of(case.metadata, by) if by else None
        truth = truth if is_usable or is_sampled else None
        yield Row(
            group,
            verdict,
            case.confidence,
            case.doubt,
            truth,
            is_sampled and truth is not None,
            case.sign_off if sample else 0,
        )


def _said(project: Project, case: Any) -> tuple[str | None, str | None]:
    """The machine's verdict and the label. A question's are both about whether its answer is right."""
    truth = case.gold or (case.review_verdict if case.review else None)
    if not project.spec.has_answers:
        return case.verdict or None, truth
    if truth is not None:
        reading: Any = {"kind": project.kind, "answer_type": case.answer_type}
        truth = RIGHT if case.verdict and same_verdict(truth, case.verdict, reading) else WRONG
    return RIGHT if case.verdict else None, truth


def _samples(project: Project) -> dict[int, _Samples]:
    found = {}
    for sign_off in project.sign_offs.exclude(state=SignOffState.ABANDONED):
        decided = sign_off.batch.filter(finding__in=(Finding.RIGHT, Finding.WRONG), turn__isnull=False)
        sampled = set(decided.filter(role=Role.SAMPLE).values_list("case", flat=True))
        has_begun = len(sampled) >= _ENOUGH or not sign_off.is_open
        rows = sampled if has_begun else set(decided.filter(role=Role.STARTER).values_list("case", flat=True))
        earlier = (
            () if has_begun else sign_off.batch.filter(turn=None, lot=None).values_list("case", flat=True)
        )
        if rows or not sign_off.is_open:
            found[sign_off.pk] = _Samples(rows, has_begun, set(earlier))
    return found
