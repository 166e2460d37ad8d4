"""A project's panel as a lead sees it: its last trial, its run and the tokens that it has spent."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.labels import Labels
from aggregation.own_labels import label_key
from verdicts.models import Case, Job, JobKind, JobStatus, Project
from verdicts.usecases.judging.choosing import project_rubric
from verdicts.usecases.judging.panel_trial import awaits_audit, wording_of
from verdicts.usecases.work.jobs import last_job


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"


@dataclass(frozen=True)
class ModelTokens:
    """The tokens are None where nothing is known of them."""

    model: str
    requests: int
    prompt_tokens: int | None
    completion_tokens: int | None
    uncounted: int = 0

    @property
    def total(self) -> int:
        return (self.prompt_tokens or 0) + (self.completion_tokens or 0)


@dataclass(frozen=True)
class TokenSum:
    models: list[ModelTokens]

    @property
    def total(self) -> int:
        return sum(each.total for each in self.models)

    @property
    def requests(self) -> int:
        return sum(each.requests for each in self.models)

    @property
    def is_complete(self) -> bool:
        return not any(
            each.requests and (each.uncounted or each.prompt_tokens is None) for each in self.models
        )


@dataclass(frozen=True)
class TriedVote:
    source: str
    label: str | None
    reasoning: str
    error: str
    # None if the item has no known label, or the vote is an error.
    correct: bool | None


@dataclass(frozen=True)
class TriedItem:
    case: Case
    known_label: str | None
    votes: list[TriedVote]


@dataclass(frozen=True)
class Score:
    """One source gave the known label on `right` of the `labelled` items that have one."""

    source: str
    right: int
    labelled: int
    error_votes: int


@dataclass(frozen=True)
class Trial:
    job: Job
    state: State
    # Whether the rubric and the items are still as they were tried.
    is_current: bool
    items: list[TriedItem] = field(default_factory=list)
    # How many of its items are left out because they have since been drawn for an audit.
    hidden: int = 0
    scores: list[Score] = field(default_factory=list)
    tokens: TokenSum | None = None
    estimate: TokenSum | None = None


@dataclass(frozen=True)
class Run:
    job: Job
    state: State
    items: int
    done: int
    votes: int
    error_votes: int
    given_up: dict[str, str]
    setback: str
    next_try_at: datetime | None


def tokens_spent(project: Project) -> TokenSum:
    names = ("model", "replies", "prompt_tokens", "completion_tokens", "uncounted")
    return TokenSum([ModelTokens(*row) for row in project.token_counts.order_by("model").values_list(*names)])


def last_run(project: Project) -> Run | None:
    if (job := last_job(project, JobKind.RUN_PANEL)) is None:
        return None
    counts = {name: job.arguments[name] for name in ("items", "done", "votes", "error_votes", "given_up")}
    setback = "" if job.is_over else job.arguments["setback"]
    is_resting = setback and job.status == JobStatus.QUEUED
    return Run(job, _state(job), **counts, setback=setback, next_try_at=job.due_at if is_resting else None)


def last_trial(project: Project) -> Trial | None:
    """Known labels and audits are read now, since either may have changed after the trial."""
    if (job := last_job(project, JobKind.TRY_PANEL)) is None:
        return None
    try:
        is_current = project_rubric(project).digest == (job.outcome or job.arguments)["rubric"]
    except InvalidInput:
        is_current = False
    if not job.outcome:
        return Trial(job, _state(job), is_current)
    tried, labels = job.outcome["votes"], project.labels
    cases = list(project.cases.filter(external_id__in=tried).order_by("pk"))
    is_current &= all(job.outcome["wording"][case.external_id] == wording_of(case) for case in cases)
    items = [
        _item(case, tried[case.external_id], labels) for case in cases if not awaits_audit(case, project)
    ]
    tokens = [
        ModelTokens(model, own["replies"], own["prompt_tokens"], own["completion_tokens"], own["uncounted"])
        for model, own in job.outcome["tokens"].items()
    ]
    estimate = [ModelTokens(model, **own) for model, own in job.outcome["estimate"].items()]
    hidden = len(cases) - len(items)
    return Trial(
        job, _state(job), is_current, items, hidden, _scores(items), TokenSum(tokens), TokenSum(estimate)
    )


def _state(job: Job) -> State:
    if not job.is_over:
        return State.RUNNING
    return State.FAILED if job.failure else State.STOPPED if job.outcome.get("stopped") else State.DONE


def _item(case: Case, votes: list[dict[str, Any]], labels: Labels) -> TriedItem:
    written = case.gold or case.review_verdict
    known = (labels.named(written) or written) if written else None
    tried = []
    for vote in votes:
        label = vote.get("label") or None
        correct = label_key(label) == label_key(known) if label and known else None
        tried.append(
            TriedVote(vote["source"], label, vote.get("reasoning", ""), vote.get("error", ""), correct)
        )
    return TriedItem(case, known, tried)


def _scores(items: list[TriedItem]) -> list[Score]:
    votes, labelled = (
        [vote for item in items for vote in item.votes],
        sum(bool(item.known_label) for item in items),
    )
    right = Counter(vote.source for vote in votes if vote.correct)
    errors = Counter(vote.source for vote in votes if vote.error)
    sources = dict.fromkeys(vote.source for vote in votes)
    return [Score(source, right[source], labelled, errors[source]) for source in sources]
