"""Another try at a case: after a failure, or afresh with another model, a larger library or a new video."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from aggregation import cases as values
from verdicts.judges.base import JUDGED_BY
from verdicts.judges.citing import KEY_START
from verdicts.models import Case, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.ingest import ingest
from verdicts.usecases.loading import load_value
from verdicts.usecases.projects import lock_project
from verdicts.usecases.wake import AGGREGATE_PENDING, RUN_JUDGES, wake_worker


def make_due(case: Case) -> None:
    """Have a worker take it now, as a new revision if this one is settled. Call it inside `changing`."""
    case.revision += not case.is_pending
    Case.objects.filter(pk=case.pk, judge_due_at__isnull=False).update(judge_due_at=timezone.now())
    wake_worker(RUN_JUDGES if case.awaits_judge else AGGREGATE_PENDING)


def can_be_judged_again(case: Case) -> bool:
    """Only if nothing that a sender gave would be lost."""
    return _value_to_judge_again(case) is not None


def _value_to_judge_again(case: Case) -> values.Case | None:
    if not case.project.judge or case.awaits_judge:
        return None
    value = load_value(case)
    return value if all(JUDGED_BY in each.metadata for each in value.judgments) else None


@transaction.atomic
def judge_again(*, case: Case, by: User) -> Case:
    """The earlier judgments stay in the history, and a person's decision stands."""
    lock_project(case.project)
    case = case.project.cases.get(pk=case.pk)
    if (value := _value_to_judge_again(case)) is None:
        message = "only a case whose judgments were all made by this project's judge can be judged again"
        raise Conflict.at("", message, case=case.external_id)
    sent = tuple(
        _as_sent(each)
        for each in value.judgments
        if isinstance(each, values.Evidence) and not each.key.startswith(KEY_START)
    )
    ingest(project=case.project, cases=[replace(value, judgments=sent)], by=by, replace=True)
    return case.project.cases.get(pk=case.pk)


def _as_sent(item: values.Evidence) -> values.Evidence:
    metadata = {name: value for name, value in item.metadata.items() if name != JUDGED_BY}
    return replace(item, label=None, confidence=None, scores=None, metadata=metadata)
