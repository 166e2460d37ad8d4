"""Bringing exported cases back, with their results and what people did."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.flags import Flag
from aggregation.labels import VERDICTS
from aggregation.parsing import parse_case
from aggregation.policy import parse_policy
from aggregation.text import quote
from verdicts.formats.history import History, PastPolicy, parse_history
from verdicts.models import (
    Case,
    Event,
    EventKind,
    Hold,
    Policy,
    Project,
    Review,
    Stage,
    User,
    VerificationResult,
)
from verdicts.models.bulk import insert_rows, update_rows
from verdicts.usecases.access import Action, may
from verdicts.usecases.drafts import Draft, Held
from verdicts.usecases.events import record
from verdicts.usecases.projects import lock_project
from verdicts.usecases.storing import save_drafts
from verdicts.usecases.wake import wake_worker

_SAVED = (
    "created_at",
    "holds",
    "first_review",
    *Case.RESULT_FIELDS,
    *Case.REVIEW_FIELDS,
    *Case.STANDING_FIELDS,
)


@dataclass(frozen=True)
class Exported:
    """A case and its checked history."""

    case: values.Case
    history: History
    replaced: list[Held]


def may_restore(user: User | None, project: Project) -> bool:
    """The command line, which has no user, may."""
    return user is None or may(user, Action.MANAGE, project)


def check_history(case: values.Case, data: object, *, as_lead: bool) -> Exported | None:
    """None if the case is to be imported as a new one: for anyone but a lead, results are worked out again."""
    history = parse_history(data)
    if not as_lead:
        if history.has_peoples_work:
            raise InvalidInput.at(
                "history", "has decisions, flags or comments, and only a lead can import those"
            )
        return None
    _check_names("holds", history.holds, Hold.values)
    _check_names("events", (event.kind for event in history.events), EventKind.values)
    for review in history.reviews:
        _check_names("reviews", [review.stage], Stage.values)
        _check_names("reviews", review.reasons, [*Flag, *Hold.values])
        _check_names("reviews", [review.verdict], VERDICTS[case.kind] or [review.verdict])
    for result in (each.result for each in history.results if each.result):
        _check_names("results", result["flags"] + result["review_reasons"], list(Flag))
        _check_names("results", [result["kind"]], [case.kind])
        _check_names("results", [result["verdict"]], VERDICTS[case.kind] or [result["verdict"]])
    try:
        for past in history.results:
            parse_policy(past.policy.settings, case.kind)
        replaced = [
            Held(_judgment(case, old.judgment), old.position, old.added_in, replaced_in=old.replaced_in)
            for old in history.replaced
        ]
    except InvalidInput as error:
        raise InvalidInput(problem.under("history") for problem in error.problems) from None
    return Exported(case, history, replaced)


def _check_names(path: str, names: Iterable[str | None], known: Sequence[str | None]) -> None:
    for name in names:
        if name not in known:
            raise InvalidInput.at(f"history.{path}", f"has {quote(name)}, which does not belong there")


def _judgment(case: values.Case, data: object) -> values.Judgment:
    return parse_case({"id": case.id, values.LIST_NAMES[case.kind]: [data]}).judgments[0]


@transaction.atomic
def restore_cases(*, project: Project, exported: Sequence[Exported], by: User | None) -> list[Exported]:
    """Store the cases that the project lacks. Gives back the others, whose stored history stays as it is."""
    lock_project(project)
    ids = [each.case.id for each in exported]
    taken = set(project.cases.filter(external_id__in=ids).values_list("external_id", flat=True))
    new: list[Exported] = []
    others: list[Exported] = []
    for each in exported:
        (others if each.case.id in taken else new).append(each)
        taken.add(each.case.id)
    drafts = [_draft(project, each) for each in new]
    save_drafts(project, drafts)
    restored = [(draft.case, each.history) for draft, each in zip(drafts, new, strict=True)]
    _restore_results(project, restored)
    _restore_reviews(restored)
    _restore_events(restored)
    for case, history in restored:
        case.created_at, case.queued_at, case.holds = (
            history.created_at,
            history.queued_at,
            tuple(history.holds),
        )
        case.update_standing()
    update_rows([case for case, _ in restored], _SAVED)
    record([case for case, _ in restored], EventKind.IMPORTED, by=by)
    wake_worker()
    return others


def _draft(project: Project, exported: Exported) -> Draft:
    history = exported.history
    draft = Draft(Case(project_id=project.pk, external_id=exported.case.id, revision=0))
    draft.post(exported.case, replace=False)
    for held in draft.added:
        held.added_in = min(history.added_in.get(held.value.key, 1), history.revision)
    draft.added += exported.replaced
    draft.case.revision = history.revision
    draft.case.edits = {"left_out": history.left_out, "merged": history.merged}
    return draft


def _restore_results(project: Project, restored: list[tuple[Case, History]]) -> None:
    policies = {_identity(policy): policy.pk for policy in project.policies.all()}
    rows = []
    for case, history in restored:
        for past in history.results:
            if (name := _identity(past.policy)) not in policies:
                policies[name] = project.policies.create(**dict(past.policy), is_imported=True).pk
            rows.append(
                (
                    case.pk,
                    past.revision,
                    policies[name],
                    past.engine_version,
                    past.at,
                    past.result,
                    past.failure,
                )
            )
            case.take_result(past.revision, past.result)
    insert_rows(
        VerificationResult,
        ("case", "revision", "policy", "engine_version", "created_at", "data", "failure"),
        rows,
    )


def _identity(policy: Policy | PastPolicy) -> tuple[int, str]:
    return policy.version, json.dumps(policy.settings, sort_keys=True)


def _restore_reviews(restored: list[tuple[Case, History]]) -> None:
    pasts = [(case, past) for case, history in restored for past in history.reviews]
    results = VerificationResult.objects.filter(case__in={case for case, _ in pasts})
    rows = {(case, revision): row for case, revision, row in results.values_list("case", "revision", "pk")}
    reviews = Review.objects.bulk_create(
        Review(
            case=case,
            result_id=rows[case.pk, past.revision],
            imported_name=past.by or "unknown",
            created_at=past.at,
            verdict=past.verdict or "",
            **past.model_dump(include={"stage", "reasons", "rating", "overrules", "note"}),
        )
        for case, past in pasts
    )
    for (case, past), review in zip(pasts, reviews, strict=True):
        if past.role == "standing":
            case.adopt(review)
        elif past.role == "waiting":
            case.first_review = review


def _restore_events(restored: list[tuple[Case, History]]) -> None:
    rows = (
        (case.pk, past.kind, past.revision, past.at, past.by or "", past.note, past.details)
        for case, history in restored
        for past in history.events
    )
    insert_rows(Event, ("case", "kind", "revision", "created_at", "imported_name", "note", "details"), rows)
