"""Bringing exported cases back, with their results and what people did."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from verdicts.formats.history import History, PastEvent
from verdicts.models import (
    Case,
    Duplicate,
    Event,
    EventKind,
    Hold,
    Notice,
    Project,
    Review,
    User,
    VerificationResult,
)
from verdicts.models.bulk import insert_rows, update_rows
from verdicts.usecases.importing.fact_checks import restore_fact_checks
from verdicts.usecases.importing.file_policies import FilePolicies
from verdicts.usecases.importing.histories import Exported
from verdicts.usecases.learning.thresholds import restore_alarm
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.review.bulk_actions import reviewers
from verdicts.usecases.review.inbox import readers_of
from verdicts.usecases.store.analysts_evidence import SOURCES, STANCES, sources_to_judge
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.events import record
from verdicts.usecases.store.likeness_index import file_left_claims
from verdicts.usecases.store.resend_rules import CaseUpdate
from verdicts.usecases.store.saving_cases import save_updates
from verdicts.usecases.store.urgency import read_urgency
from verdicts.usecases.work.wake import wake_worker

_SAVED = (
    "created_at",
    "judged_at",
    "holds",
    "is_audited",
    "first_review",
    "assignee",
    "appealed_at",
    "signed_verdict",
    *Case.RESULT_FIELDS,
    *Case.REVIEW_FIELDS,
    *Case.STANDING_FIELDS,
)


@transaction.atomic
def restore_cases(
    *, project: Project, exported: Sequence[Exported], policies: FilePolicies, by: User | None
) -> list[Exported]:
    """Store the cases that the project lacks. Gives back the others, whose stored history stays as it is."""
    lock_project(project)
    ids = [each.case.id for each in exported]
    taken = set(project.cases.filter(external_id__in=ids).values_list("external_id", flat=True))
    new: list[Exported] = []
    others: list[Exported] = []
    for each in exported:
        (others if each.case.id in taken else new).append(each)
        taken.add(each.case.id)
    restored: list[Case] = []
    with keeping_counts(lambda: restored):
        restored += _restore(project, new, policies, by)
    wake_worker()
    return others


def _restore(project: Project, new: list[Exported], policies: FilePolicies, by: User | None) -> list[Case]:
    updates = [_update(project, each) for each in new]
    save_updates(project, updates)
    # They come with their results, so no worker will see them.
    file_left_claims([update.case for update in updates])
    restored = [(update.case, each.history) for update, each in zip(updates, new, strict=True)]
    _restore_results(project, restored, policies)
    _restore_reviews(restored)
    _restore_events(restored)
    _restore_notices(project, restored)
    restore_fact_checks(restored)
    members = {str(user): user for user in reviewers(project)}
    for case, history in restored:
        case.created_at, case.queued_at = history.created_at, history.queued_at
        case.holds, case.signed_verdict = tuple(history.holds), history.signed_verdict
        # A sign-off that was still open stays behind, in its own project.
        case.lift(Hold.SIGN_OFF)
        case.judged_at = max(
            (event.at for event in history.events if _changes_judgments(event)), default=None
        )
        case.is_audited = (
            history.is_audited or case.is_blind or any(Hold.AUDIT in each.reasons for each in history.reviews)
        )
        case.appealed_at = _appealed_at(history)
        if Hold.ASSIGNED in case.holds:
            _assign_again(case, history, members)
        if history.is_deferred:
            case.defer()
        case.update_standing()
    update_rows([case for case, _ in restored], _SAVED)
    if alarms := [history.alarm for _, history in restored if history.alarm]:
        latest = max(alarms, key=lambda alarm: alarm.at)
        restore_alarm(project, latest.at, latest.reason)
    record([case for case, _ in restored], EventKind.IMPORTED, by=by)
    return [case for case, _ in restored]


def _changes_judgments(event: PastEvent) -> bool:
    return event.kind == EventKind.JUDGED or bool(event.details.get("added") or event.details.get("replaced"))


def _appealed_at(history: History) -> datetime | None:
    events = [
        each for each in history.events if each.kind in (EventKind.APPEALED, EventKind.APPEAL_WITHDRAWN)
    ]
    return events[-1].at if events and events[-1].kind == EventKind.APPEALED else None


def _assign_again(case: Case, history: History, members: dict[str, User]) -> None:
    """To the reviewer of the same name, if the project has one and they may decide it."""
    names = [event.details["to"] for event in history.events if event.kind == EventKind.ASSIGNED]
    case.assignee = members.get(names[-1]) if names else None
    first = case.first_review
    if case.assignee is None or (first and first.is_by(case.assignee)):
        case.hand_back()


def _update(project: Project, exported: Exported) -> CaseUpdate:
    history = exported.history
    update = CaseUpdate.new(project, exported.case.id)
    update.post(exported.case, replace=False)
    for held in update.added:
        held.added_in = history.added_in.get(held.value.key, 1)
    update.added += exported.replaced
    update.case.revision = history.revision
    update.case.edits = {"left_out": history.left_out, "merged": history.merged}
    read_urgency(project, update.case)
    if history.sources or history.stances:
        update.case.edits |= history.model_dump(mode="json", include={SOURCES, STANCES})
    if history.results and history.results[-1].result and history.results[-1].revision == history.revision:
        # A claim that was left to people is not now handed to this project's judge.
        update.case.judge_due_at = None
    elif project.judge and sources_to_judge(update.case):
        update.case.judge_due_at = timezone.now()
    return update


def _restore_results(project: Project, restored: list[tuple[Case, History]], policies: FilePolicies) -> None:
    pasts = [(case, past) for case, history in restored for past in history.results]
    stored = policies.rows(project, [past.policy for _, past in pasts])
    rows = []
    for case, past in pasts:
        policy = stored[past.policy.version, past.policy.digest]
        rows.append((case.pk, past.revision, policy, past.engine_version, past.at, past.result, past.failure))
        case.take_result(past.revision, past.result)
    insert_rows(
        VerificationResult,
        ("case", "revision", "policy", "engine_version", "created_at", "data", "failure"),
        rows,
    )


def _restore_reviews(restored: list[tuple[Case, History]]) -> None:
    pasts = [(case, past) for case, history in restored for past in history.reviews]
    results = VerificationResult.objects.filter(case__in={case for case, _ in pasts})
    seen = {(result.case_id, result.revision): result for result in results}
    reviews = Review.objects.bulk_create(
        Review(
            case=case,
            result=seen[case.pk, past.revision],
            imported_name=past.by or "unknown",
            created_at=past.at,
            verdict=past.verdict or "",
            **past.model_dump(
                include={"stage", "reasons", "rating", "typed", "overrules", "note", "seconds"}
            ),
        )
        for case, past in pasts
    )
    for (case, past), review in zip(pasts, reviews, strict=True):
        if past.role == "standing":
            case.adopt(review)
        elif past.role == "waiting":
            case.first_review = review
        if past.duplicate_of:
            Duplicate.objects.create(case=case, review=review, original=past.duplicate_of)


def _restore_events(restored: list[tuple[Case, History]]) -> None:
    rows = (
        (case.pk, past.kind, past.revision, past.at, past.by or "", past.note, past.details)
        for case, history in restored
        for past in history.events
    )
    insert_rows(Event, ("case", "kind", "revision", "created_at", "imported_name", "note", "details"), rows)


def _restore_notices(project: Project, restored: list[tuple[Case, History]]) -> None:
    """For the members of the same names."""
    if not (pasts := [(case, past) for case, history in restored for past in history.inbox]):
        return
    readers, rows = readers_of(project), []
    stored = Review.objects.filter(case__in={case for case, _ in pasts})
    reviews = {(case, at): row for case, at, row in stored.values_list("case", "created_at", "pk")}
    for case, past in pasts:
        review = None if past.note else reviews.get((case.pk, past.at))
        if past.to in readers and (review or past.note):
            rows.append((readers[past.to].pk, case.pk, past.kind, past.by, past.at, review, past.note))
    insert_rows(Notice, ("user", "case", "kind", "author", "created_at", "review", "note"), rows)
