"""Writing updates to the database, in a fixed number of queries."""

from datetime import datetime
from operator import attrgetter
from typing import cast

from django.utils import timezone

from aggregation.cases import Vote
from verdicts.models import Case, Project, judgment_model
from verdicts.models.bulk import insert_columns, insert_rows, update_rows
from verdicts.usecases.projects.search import fold
from verdicts.usecases.store.likeness_index import file_claims
from verdicts.usecases.store.resend_rules import CASE_FIELDS, CaseUpdate
from verdicts.usecases.store.seen_labels import note_labels

_SAVED = (
    *CASE_FIELDS,
    "search_text",
    "edits",
    "holds",
    "revision",
    "judgment_count",
    "updated_at",
    "is_rerun",
    "judged_at",
    "gold_at",
    "judge_due_at",
    *Case.URGENCY_FIELDS,
    *Case.STANDING_FIELDS,
)


def save_updates(project: Project, updates: list[CaseUpdate]) -> None:
    now = timezone.now()
    for update in updates:
        if update.case.id and (update.added or update.replaced):
            update.case.judged_at = now
        if update.case.id and update.has_new_gold:
            update.case.gold_at = now
        if not project.judge and not update.case.judgment_count and project.desk_kind.is_fact_checked:
            update.case.judge_due_at = None
    new = [update.case for update in updates if not update.case.id]
    reworded = [update.case for update in updates if update.case.id and update.has_new_text]
    _save_cases(project, [update.case for update in updates], now)
    if project.desk_kind.is_fact_checked:
        file_claims(project, new, reworded)
    _save_judgments(project, updates)
    if project.spec.own_labels:
        added = cast(list[Vote], [held.value for update in updates for held in update.added])
        note_labels(
            project, [vote.label for vote in added if not vote.error] + [each.case.gold for each in updates]
        )


def _save_cases(project: Project, cases: list[Case], now: datetime) -> None:
    for case in cases:
        case.search_text = fold("\n".join((case.external_id, case.text, *case.fields.values())))
        case.updated_at, case.is_rerun = now, False
        case.update_standing()
    update_rows(
        [case for case in cases if case.id],
        (*_SAVED, "first_review", *Case.REVIEW_FIELDS, *Case.SIGN_OFF_FIELDS),
    )
    if new := {case.external_id: case for case in cases if not case.id}:
        for case in new.values():
            case.created_at = now
        names = ("external_id", "created_at", *_SAVED)
        fields_of = attrgetter(*names)
        insert_rows(Case, ("project", *names), ((project.pk, *fields_of(case)) for case in new.values()))
        for external_id, row in project.cases.filter(external_id__in=new).values_list("external_id", "pk"):
            new[external_id].pk = row


def _save_judgments(project: Project, updates: list[CaseUpdate]) -> None:
    model = judgment_model(project.kind)
    replaced = [held for update in updates for held in update.replaced if held.row]
    update_rows([model(pk=held.row, replaced_in=held.replaced_in) for held in replaced], ["replaced_in"])
    added = [held for update in updates for held in update.added]
    judgments = [held.value for held in added]
    columns = {"case": [row for update in updates for row in [update.case.id] * len(update.added)]}
    columns |= {name: list(map(attrgetter(name), added)) for name in ("position", "added_in", "replaced_in")}
    insert_columns(
        model, columns | {name: list(map(attrgetter(name), judgments)) for name in model.VALUE_FIELDS}
    )
