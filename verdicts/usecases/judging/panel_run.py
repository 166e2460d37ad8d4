"""Running the panel on all of a project's items, a few at a time. Each stays as it is until its votes have come."""

from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from aggregation.errors import InvalidInput
from aggregation.progress import Progress
from verdicts.judges.ballots import Ballot, missing_ballots
from verdicts.judges.base import JudgeError
from verdicts.judges.panel import FAILURES_TO_GIVE_UP, Count
from verdicts.judges.rubric import Rubric
from verdicts.judges.settings import RUBRIC
from verdicts.models import Case, Job, JobKind, JobStatus, Judging, Project, User
from verdicts.usecases.judging.choosing import project_rubric, roster
from verdicts.usecases.judging.panel_trial import notebook_of, ready_digest, save_arguments
from verdicts.usecases.judging.panel_votes import ask_the_panel, store_votes, with_panel_votes
from verdicts.usecases.judging.working import MAX_ATTEMPTS, wait_after
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.work.jobs import Unfinished, last_job, start_job

_FEWEST_AT_A_TIME = 12


@transaction.atomic
def start_run(*, project: Project, by: User) -> Job:
    """Only missing votes are asked for, and the replies that a trial or an earlier run got are used."""
    lock_project(project)
    digest, last = ready_digest(project), last_job(project, JobKind.RUN_PANEL)
    if last and not last.is_over and last.arguments["rubric"] == digest:
        return last
    project.jobs.filter(kind=JobKind.RUN_PANEL).delete()
    return start_job(
        project=project,
        kind=JobKind.RUN_PANEL,
        by=by,
        rubric=digest,
        answers=last.arguments["answers"] if last else {},
        after=0,
        until=project.cases.aggregate(last=Max("pk"))["last"],
        items=project.cases.count(),
        **dict.fromkeys(("done", "votes", "error_votes", "tries"), 0),
        setback="",
        given_up={},
    )


def stop_run(*, project: Project) -> None:
    """Requests that are under way are finished, and their votes are kept."""
    running = project.jobs.filter(kind=JobKind.RUN_PANEL).exclude(due_at=None)
    running.update(status=JobStatus.DONE, due_at=None, finished_at=timezone.now(), outcome={"stopped": True})


def run_panel_job(job: Job, progress: Progress) -> dict[str, Any]:
    project, state = job.project, job.arguments
    rubric = project_rubric(project) if project.judge == RUBRIC else None
    if rubric is None or rubric.digest != state["rubric"]:
        raise InvalidInput.at("", "It was stopped because the judge's settings or the labels changed.")
    passed, wanted = _next_items(job, rubric)
    if not passed:
        state["answers"] = {}
        save_arguments(job)
        return {}
    if wanted:
        _store(job, wanted, _ask(job, rubric, wanted, progress, is_last=passed[-1].pk == state["until"]))
    state.update(after=passed[-1].pk, done=state["done"] + len(passed), tries=0, setback="")
    save_arguments(job)
    raise Unfinished


def _next_items(job: Job, rubric: Rubric) -> tuple[list[Case], dict[Case, list[Ballot]]]:
    """The next items in order, and what is missing on those of them that lack a vote."""
    project, state = job.project, job.arguments
    later = project.cases.filter(pk__gt=state["after"], pk__lte=state["until"]).order_by("pk")
    cases = list(later.defer("search_text")[:BATCH_CASES])
    enough = max([_FEWEST_AT_A_TIME, *(2 * each.endpoint.concurrency for each in roster().members.values())])
    wanted: dict[Case, list[Ballot]] = {}
    for place, (case, value) in enumerate(zip(cases, with_panel_votes(project, cases), strict=True), 1):
        if ballots := missing_ballots(value, rubric):
            wanted[case] = ballots
        if len(wanted) == enough:
            return cases[:place], wanted
    return cases, wanted


def _ask(
    job: Job, rubric: Rubric, wanted: dict[Case, list[Ballot]], progress: Progress, *, is_last: bool
) -> Count:
    state, notebook = job.arguments, notebook_of(job, progress)
    ballots = [ballot for own in wanted.values() for ballot in own]
    notebook.answers.update(_got_elsewhere(job.project, list(wanted), ballots))
    try:
        count = ask_the_panel(job.project, ballots, notebook, state["given_up"])
    except JudgeError as error:
        raise InvalidInput.at("", str(error)) from None
    state["tries"] += 1
    if count.setback and state["tries"] < MAX_ATTEMPTS:
        state["setback"] = str(count.setback)
        save_arguments(job)
        raise Unfinished(wait_after(state["tries"], count.setback))
    state["given_up"] |= count.silent_models(1 if is_last else FAILURES_TO_GIVE_UP)
    if state["given_up"].keys() >= set(rubric.settings.models):
        causes = " ".join(f"{model}: {cause}" for model, cause in state["given_up"].items())
        raise InvalidInput.at("", f"It was stopped because no model answers. {causes}")
    return count


def _got_elsewhere(project: Project, cases: list[Case], ballots: list[Ballot]) -> dict[str, Any]:
    """The replies of the trial, and those that an item got on its own while it waited for the rest."""
    notebooks = list(Judging.objects.filter(case__in=cases).values_list("answers", flat=True))
    if trial := last_job(project, JobKind.TRY_PANEL):
        notebooks.append(trial.arguments["answers"])
    return {each.request: got[each.request] for got in notebooks for each in ballots if each.request in got}


def _store(job: Job, wanted: dict[Case, list[Ballot]], count: Count) -> None:
    state, cast = job.arguments, {case: list(map(count.vote, own)) for case, own in wanted.items()}
    for case in store_votes(job.project, cast, job.by):
        errors = sum(bool(vote.error) for vote in cast[case])
        state["votes"] += len(cast[case]) - errors
        state["error_votes"] += errors
    for request in count.replies:
        del state["answers"][request]
