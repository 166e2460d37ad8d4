"""Another try at a case: after a failure, or afresh with another model, a larger library or a new video."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from aggregation import cases as values
from aggregation.errors import InvalidInput
from verdicts.judges.ballots import missing_ballots
from verdicts.judges.base import JUDGED_BY
from verdicts.judges.citing import KEY_START
from verdicts.judges.settings import RUBRIC
from verdicts.models import Case, Judging, User, judgment_model
from verdicts.usecases.errors import Conflict
from verdicts.usecases.judging.choosing import project_rubric
from verdicts.usecases.judging.panel_votes import waits_for_a_run, with_panel_votes
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_values import load_value
from verdicts.usecases.store.locked_update import changing
from verdicts.usecases.work.wake import AGGREGATE_PENDING, RUN_JUDGES, wake_worker


def make_due(case: Case) -> None:
    """Have a worker take it now, as a new revision if this one is settled. Call it inside `changing`."""
    case.revision += not case.is_pending
    Case.objects.filter(pk=case.pk, judge_due_at__isnull=False).update(judge_due_at=timezone.now())
    wake_worker(RUN_JUDGES if case.awaits_judge else AGGREGATE_PENDING)


def can_be_judged_again(case: Case) -> bool:
    return _obstacle(case) is None


def _obstacle(case: Case) -> str | None:
    if case.awaits_judge and not waits_for_a_run(case):
        return "this case is with its judge already; if that has failed, try it again instead"
    if case.project.judge == RUBRIC:
        return _panels_obstacle(case)
    # Nothing that a sender gave may be lost.
    if not case.project.judge or any(JUDGED_BY not in each.metadata for each in load_value(case).judgments):
        return "only a case whose judgments were all made by this project's judge can be judged again"
    if case.project.desk_kind.has_media:
        return (
            None if case.media.filter(frame_key="").exists() else "upload its video, and it is judged again"
        )
    return None if case.text.strip() else "this case has no text for the judge to read"


def _panels_obstacle(case: Case) -> str | None:
    """A panel adds to the votes that are there, whoever gave them."""
    try:
        rubric = project_rubric(case.project)
    except InvalidInput as error:
        return f"the panel cannot be asked: {error}"
    [value] = with_panel_votes(case.project, [case])
    return None if missing_ballots(value, rubric) else "this item has every vote of the panel already"


@transaction.atomic
def judge_again(*, case: Case, by: User) -> Case:
    """Its judgments stay until the new ones have come, and then in the history. A person's decision stands."""
    lock_project(case.project)
    with changing(case) as case:
        if obstacle := _obstacle(case):
            raise Conflict.at("", obstacle, case=case.external_id)
        case.judge_due_at = timezone.now()
        case.save(update_fields=["judge_due_at"])
        # Even if it is pending, since a worker may be aggregating the revision that it has.
        case.revision += 1
        Judging.objects.update_or_create(case=case, defaults={"again_in": case.revision, "again_by": by})
        wake_worker(RUN_JUDGES)
    return case


def asked_again(case: Case) -> Judging | None:
    """The request to judge it again, unless a sender has changed its judgments since: theirs come first."""
    judging = Judging.objects.filter(case=case, again_in__isnull=False).first()
    if judging is None:
        return None
    since = Q(added_in__gt=judging.again_in) | Q(replaced_in__gt=judging.again_in)
    return None if judgment_model(case.project.kind).objects.filter(since, case=case).exists() else judging


def as_sent(case: values.Case) -> values.Case:
    """Without what its judge made: only the sender's passages are left, with no labels."""
    passages = (
        _unlabelled(each)
        for each in case.judgments
        if isinstance(each, values.Evidence) and not each.key.startswith(KEY_START)
    )
    return replace(case, judgments=tuple(passages))


def _unlabelled(item: values.Evidence) -> values.Evidence:
    metadata = {name: value for name, value in item.metadata.items() if name != JUDGED_BY}
    return replace(item, label=None, confidence=None, scores=None, metadata=metadata)
