"""Aggregating pending cases. Running it twice, or from two workers at once, gives each revision one result."""

import logging
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from django.db import connection, transaction

from aggregation import cases as values
from aggregation.engine import aggregate_case
from aggregation.result import Result
from aggregation.text import clean_text, shorten
from aggregation.version import VERSION
from verdicts.models import Case, Policy, Project, VerificationResult
from verdicts.models.bulk import insert_rows, update_rows
from verdicts.usecases.counting import census, update_counts
from verdicts.usecases.learning.audit import draw_for_audit
from verdicts.usecases.loading import BATCH_CASES, in_batches, load_values
from verdicts.usecases.reopening import reconsider
from verdicts.usecases.webhooks.messages import announce

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Attempt:
    case_row: int
    revision: int
    policy: Policy
    result: Result | None = None
    failure: str = ""


def decide_batch(*, project: Project | None = None) -> int:
    """Aggregate some of the cases that have waited longest. Gives how many it took: 0 when none was left."""
    # PostgreSQL's workers share out cases by row locks, which a crash frees at once. SQLite has a single
    # write lock, so there the computing is done outside any transaction.
    with transaction.atomic() if connection.features.has_select_for_update_skip_locked else nullcontext():
        cases = _next_batch(project)
        if cases:
            _settle(list(_attempts(cases)))
    return len(cases)


def decide_all(*, project: Project | None = None) -> None:
    while decide_batch(project=project):
        pass


def settle_as_failed(case: Case, failure: str) -> None:
    """Unless the case has changed since it was read."""
    _settle([_Attempt(case.pk, case.revision, case.project.policy, failure=failure)])


def _next_batch(project: Project | None) -> list[Case]:
    pending = (project.cases if project else Case.objects).pending().order_by("updated_at")
    pending = pending.select_for_update(skip_locked=True, no_key=True).defer("search_text")
    return next(in_batches(pending[:BATCH_CASES]), [])


def _attempts(cases: list[Case]) -> Iterator[_Attempt]:
    project_of = attrgetter("project_id")
    for row, group in groupby(sorted(cases, key=project_of), project_of):
        members = list(group)
        # Read afresh, since the policy may have changed while the caller held the project.
        project = Project.with_deleted.get(pk=row)
        for case, value in zip(members, load_values(project, members), strict=True):
            yield _attempt(case, value, project.policy)


def _attempt(case: Case, value: values.Case, policy: Policy) -> _Attempt:
    try:
        return _Attempt(
            case.pk, case.revision, policy, aggregate_case(value, policy.rules, values.Edits(**case.edits))
        )
    except Exception as error:
        # A failure settles its revision too, so that it can neither loop nor hold up the batch.
        logger.exception("Case %s could not be aggregated.", case.pk)
        failure = shorten(clean_text(f"{type(error).__name__}: {error}"), 1000)
        return _Attempt(case.pk, case.revision, policy, failure=failure)


@transaction.atomic
def _settle(attempts: list[_Attempt]) -> None:
    """Store the results of cases that have not changed, or been decided by another, since they were read."""
    rows = Case.objects.filter(pk__in=[attempt.case_row for attempt in attempts])
    cases = {case.pk: case for case in rows.without_texts().locked()}
    fresh = [
        (case, attempt)
        for attempt in attempts
        if (case := cases.get(attempt.case_row)) and case.is_pending and case.revision == attempt.revision
    ]
    settled = [case for case, _ in fresh]
    counted = census(settled)
    insert_rows(
        VerificationResult,
        ("case", "revision", "policy", "engine_version", "data", "failure"),
        (
            (case.pk, each.revision, each.policy.pk, VERSION, each.result, each.failure)
            for case, each in fresh
        ),
    )
    reconsider([(case, attempt.result) for case, attempt in fresh if attempt.result])
    for case, attempt in fresh:
        case.take_result(attempt.revision, attempt.result)
        draw_for_audit(case, attempt.policy)
        case.update_standing()
    update_rows(settled, ("holds", "is_audited", "first_review", *Case.RESULT_FIELDS, *Case.STANDING_FIELDS))
    announce(settled)
    update_counts(counted, census(settled), aggregated=True)
