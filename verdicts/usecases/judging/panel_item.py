"""Asking the panel about one item: as it arrives with no votes, or because someone asks."""

from django.db import transaction

from aggregation.cases import Vote
from aggregation.errors import InvalidInput
from verdicts.judges.ballots import missing_ballots
from verdicts.judges.base import JudgeError, Notebook
from verdicts.judges.settings import RUBRIC
from verdicts.models import Case, Judging, Project, User
from verdicts.usecases.judging.choosing import NEVER, judge_settings, project_rubric
from verdicts.usecases.judging.panel_votes import ask_the_panel, store_votes, with_panel_votes
from verdicts.usecases.projects.configuring import lock_project


class NoRunYet(Exception):
    """A rubric is tried before money is spent on every item."""


def ask_about_one(case: Case, notebook: Notebook, *, was_asked: bool) -> list[Vote]:
    """The votes wait for each other, so that no verdict goes out on part of the panel while the rest may yet come."""
    project = case.project
    if case.judgment_count and not was_asked:
        return []
    if not was_asked and not judge_settings(project).on_arrival:
        raise NoRunYet
    try:
        rubric = project_rubric(project)
    except InvalidInput as error:
        raise JudgeError(f"The panel cannot be asked: {error}.") from None
    [value] = with_panel_votes(project, [case])
    count = ask_the_panel(project, missing_ballots(value, rubric), notebook)
    if count.setback and notebook.will_retry:
        raise count.setback
    votes = [count.vote(ballot) for ballot in count.ballots]
    if count.failures and not count.replies and not case.judgment_count:
        raise JudgeError(" ".join(f"{vote.source}: {vote.error}" for vote in votes))
    return votes


@transaction.atomic
def store_for_one(case: Case, votes: list[Vote], by: User | None) -> bool:
    """False if it has changed since it was read. Its notebook then spares asking again."""
    lock_project(case.project)
    is_unchanged = bool(Case.objects.with_the_judge().filter(pk=case.pk, revision=case.revision).locked())
    return is_unchanged and bool(store_votes(case.project, {case: votes}, by))


@transaction.atomic
def wait_for_a_run(case: Case) -> None:
    """Its project's other new items are put by with it, so that a large import is not gone through one by one."""
    lock_project(case.project)
    project = Project.with_deleted.get(pk=case.project_id)
    if project.judge == RUBRIC and not judge_settings(project).on_arrival:
        new = project.cases.with_the_judge().filter(judgment_count=0, judge_work__again_in=None)
        new.filter(judge_due_at__lt=NEVER).update(judge_due_at=NEVER)
    Judging.objects.filter(case=case).update(attempts=0, step="", setback="")
