"""Aggregating pending cases. Running it twice, or from two workers at once, gives each revision one result."""

import logging
from contextlib import nullcontext
from typing import NamedTuple

from django.db import DEFAULT_DB_ALIAS, connection, transaction

from aggregation import cases as values
from aggregation import policy as rules
from aggregation.engine import aggregate_case
from aggregation.result import Result
from aggregation.text import clean_text, shorten
from aggregation.version import VERSION
from verdicts.models import Case, Hold, Policy, Project, VerificationResult
from verdicts.models.bulk import changed_since, insert_rows, read_rows, snapshot, update_rows, writes_so_far
from verdicts.usecases.learning.audit import draw_for_audit
from verdicts.usecases.learning.budget_alarm import watch_changed
from verdicts.usecases.review.reopening import reconsider
from verdicts.usecases.store.analysts_evidence import SOURCES, as_edited
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.case_values import BATCH_CASES, in_batches, load_values
from verdicts.usecases.store.just_stored import JUST_STORED
from verdicts.usecases.store.likeness_index import file_left_claims
from verdicts.usecases.webhooks.messages import announce
from verdicts.usecases.work.capacity import fill_queue
from verdicts.usecases.work.project_turns import note_turn, projects_in_turn

_READ = [field.attname for field in Case._meta.concrete_fields if field.name != "search_text"]
_SETTLED = ("holds", "is_audited", "is_rerun", *Case.RESULT_FIELDS, *Case.STANDING_FIELDS)

logger = logging.getLogger(__name__)


class Attempt(NamedTuple):
    case_row: int
    revision: int
    policy: Policy
    result: Result | None = None
    failure: str = ""


def decide_batch(*, project: Project | None = None) -> int:
    """Aggregate some pending cases of the project whose turn it is. Gives how many: 0 when none was left."""
    for row in [project.pk] if project else projects_in_turn():
        # PostgreSQL's workers share out cases by row locks, which a crash frees at once. SQLite has a single
        # write lock, so there the computing is done outside any transaction.
        with transaction.atomic() if _has_row_locks() else nullcontext():
            read_at = None if _has_row_locks() else writes_so_far()
            if not (cases := _next_batch(row)):
                continue
            note_turn(row)
            decided = _decide(row, cases, read_at)
        if _has_row_locks():
            # Only now, since a project is locked before its cases.
            give_places(decided)
        return len(cases)
    return 0


def _has_row_locks() -> bool:
    return connection.features.has_select_for_update_skip_locked


def give_places(project: Project) -> None:
    """Once a burst is over, so that the riskiest of all its cases get them. The sweep serves one that never ends."""
    if project.policy.rules.reviews_per_day is not None and not project.cases.pending().exists():
        fill_queue(project)


def decide_all(*, project: Project | None = None) -> None:
    while decide_batch(project=project):
        pass


def decide_now(case: Case) -> None:
    """For a case that is reviewed in the request that stores it. The caller has locked its project."""
    _decide(case.project_id, [case])


def settle_as_failed(case: Case, failure: str) -> None:
    """Unless the case has changed since it was read."""
    _settle([Attempt(case.id, case.revision, case.project.policy, failure=failure)])


def _next_batch(project_row: int) -> list[Case]:
    pending = Case.objects.filter(project=project_row).pending().order_by("is_rerun", "updated_at")
    pending = pending.select_for_update(skip_locked=True, no_key=True)
    cases = [Case.from_db(DEFAULT_DB_ALIAS, _READ, row) for row in read_rows(pending[:BATCH_CASES], _READ)]
    # A new case does not wait for the old ones that would fill up its batch.
    return next(in_batches(case for case in cases if case.is_rerun == cases[0].is_rerun), [])


def _decide(project_row: int, cases: list[Case], read_at: object = None) -> Project:
    # Read afresh, since the policy may have changed while the caller held the project.
    project = Project.with_deleted.get(pk=project_row)
    loaded = zip(cases, load_values(project, cases, JUST_STORED.take(cases)), strict=True)
    spelled = project.as_spelled_here(project.policy.rules)
    attempts = [_attempt(case, value, project.policy, spelled) for case, value in loaded]
    with transaction.atomic():
        if read_at and read_at == writes_so_far():
            store_results(list(zip(cases, attempts, strict=True)))
        else:
            _settle(attempts)
        if not _has_row_locks():
            give_places(project)
    watch_changed(project, (case for case in cases if not case.is_rerun))
    return project


def _attempt(case: Case, value: values.Case, policy: Policy, spelled: rules.Policy) -> Attempt:
    try:
        value, edits = as_edited(case, value)
        return Attempt(case.id, case.revision, policy, aggregate_case(value, spelled, edits))
    except Exception as error:
        # A failure settles its revision too, so that it can neither loop nor hold up the batch.
        logger.exception("Case %s could not be aggregated.", case.id)
        failure = shorten(clean_text(f"{type(error).__name__}: {error}"), 1000)
        return Attempt(case.id, case.revision, policy, failure=failure)


@transaction.atomic
def _settle(attempts: list[Attempt]) -> None:
    """Store the results of cases that have not changed, or been decided by another, since they were read."""
    rows = Case.objects.filter(pk__in=[attempt.case_row for attempt in attempts])
    cases = {case.id: case for case in rows.without_texts().locked()}
    store_results(
        [
            (case, attempt)
            for attempt in attempts
            if (case := cases.get(attempt.case_row)) and case.is_pending and case.revision == attempt.revision
        ]
    )


def store_results(fresh: list[tuple[Case, Attempt]]) -> None:
    """The caller's transaction holds the cases, as they are stored now."""
    settled = [case for case, _ in fresh]
    file_left_claims([case for case in settled if not case.decided_revision])
    earlier = snapshot(settled, _SETTLED)
    with keeping_counts(lambda: settled, aggregated=True):
        insert_rows(
            VerificationResult,
            ("case", "revision", "policy", "engine_version", "data", "failure"),
            (
                (case.id, each.revision, each.policy.pk, VERSION, each.result, each.failure)
                for case, each in fresh
            ),
        )
        reconsider([(case, attempt.result) for case, attempt in fresh if attempt.result])
        for case, attempt in fresh:
            before = case.verdict
            case.take_result(attempt.revision, attempt.result)
            if any(case.edits.values()) and not case.review_id and case.verdict != before:
                # Neither the policy nor an error budget vouches for a verdict that an analyst's edit has a part in.
                case.hold(Hold.EDITED)
            case.lift(Hold.NO_SOURCES)
            if attempt.result and not (case.judgment_count or case.edits.get(SOURCES) or case.review_id):
                # Whatever the policy sends to review, a verdict that rests on nothing is never cleared.
                case.hold(Hold.NO_SOURCES)
            case.is_rerun = False
            draw_for_audit(case, attempt.policy)
            if attempt.policy.rules.reviews_per_day is not None:
                case.defer()
            case.update_standing()
        update_rows(settled, changed_since(earlier, settled))
        announce(settled)
