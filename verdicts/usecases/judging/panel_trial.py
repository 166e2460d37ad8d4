"""Trying a project's rubric on ten items. Nothing is stored on them."""

import json
from dataclasses import asdict
from typing import Any

from django.db import transaction

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.parsing.writing import judgment_to_json
from aggregation.progress import Progress
from verdicts.judges.base import JudgeError, Notebook, name_for
from verdicts.judges.trial import Survey, tokens_of
from verdicts.models import Case, Job, JobKind, Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.judging.choosing import project_rubric
from verdicts.usecases.judging.panel_votes import ask_the_panel, with_panel_votes
from verdicts.usecases.learning.audit import is_drawn
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.work.jobs import last_job, start_job


@transaction.atomic
def start_trial(*, project: Project, by: User) -> Job:
    """It takes the place of the last one, and does not pay again for replies that that one got."""
    lock_project(project)
    digest, last = ready_digest(project), last_job(project, JobKind.TRY_PANEL)
    if last and not last.is_over and last.arguments["rubric"] == digest:
        return last
    answers = last.arguments["answers"] if last else {}
    project.jobs.filter(kind=JobKind.TRY_PANEL).delete()
    return start_job(project=project, kind=JobKind.TRY_PANEL, by=by, rubric=digest, answers=answers)


def ready_digest(project: Project) -> str:
    """That of its rubric, if there is something to ask the panel."""
    try:
        rubric = project_rubric(project)
    except InvalidInput as error:
        raise Conflict(error.problems) from None
    if not project.cases.exists():
        raise Conflict.at("", "this project has no items yet")
    return rubric.digest


def notebook_of(job: Job, progress: Progress) -> Notebook:
    """Kept in the job's arguments, which outlast an interruption."""
    return Notebook(job.arguments["answers"], lambda _: save_arguments(job), progress)


def save_arguments(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(arguments=job.arguments)


def run_trial_job(job: Job, progress: Progress) -> dict[str, Any]:
    project = job.project
    survey = Survey(project_rubric(project))
    _look_at_all(project, survey, progress)
    if not (picked := survey.picked):
        raise InvalidInput.at("", "No item can be tried: those that are drawn for an audit are kept out.")
    ballots, notebook = [ballot for _, own in picked for ballot in own], notebook_of(job, progress)
    for request in notebook.answers.keys() - {ballot.request for ballot in ballots}:
        del notebook.answers[request]
    try:
        count = ask_the_panel(project, ballots, notebook)
    except JudgeError as error:
        raise InvalidInput.at("", str(error)) from None
    models = survey.rubric.settings.models
    return {
        "rubric": survey.rubric.digest,
        "votes": {case.id: [judgment_to_json(count.vote(each)) for each in own] for case, own in picked},
        "tokens": {model: asdict(tokens_of(model, count)) for model in models},
        "estimate": {model: asdict(survey.estimate(model, count)) for model in models},
        "wording": {case.id: wording_of(case) for case, _ in picked},
    }


def _look_at_all(project: Project, survey: Survey, progress: Progress) -> None:
    cases, last, total = project.cases.order_by("pk").defer("search_text"), 0, project.cases.count()
    while batch := list(cases.filter(pk__gt=last)[:BATCH_CASES]):
        progress("Picking the items", min(survey.items / max(total, 1), 1))
        for case, value in zip(batch, with_panel_votes(project, batch), strict=True):
            is_labelled = bool(case.gold or case.review_verdict)
            survey.add(value, is_labelled=is_labelled, may_be_tried=not awaits_audit(case, project))
        last = batch[-1].pk


def wording_of(case: Case | values.Case) -> str:
    return name_for(json.dumps([case.text, case.fields or {}]))


def awaits_audit(case: Case, project: Project) -> bool:
    """An item that has no votes yet is drawn only when it gets its first verdict."""
    is_exempt = case.is_audited or (case.gold and project.policy.rules.gold_is_random)
    return case.is_blind or (not is_exempt and is_drawn(case.external_id, project.policy))


def forget_item(case: Case) -> None:
    """These jobs hold what the models said of some items, and a deleted one must leave nothing behind."""
    if (run := last_job(case.project, JobKind.RUN_PANEL)) and run.is_over and run.arguments["answers"]:
        run.arguments["answers"] = {}
        save_arguments(run)
    trial = last_job(case.project, JobKind.TRY_PANEL)
    if trial and (case.external_id in trial.outcome.get("votes", ()) or not trial.outcome):
        trial.delete()
