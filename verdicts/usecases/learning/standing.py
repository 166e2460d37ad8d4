"""Where a project's learning stands, for the page and the API."""

from dataclasses import dataclass
from typing import Any

from aggregation.policy import RELIABILITY
from verdicts.models import Job, JobKind, JobStatus, Policy, Project
from verdicts.usecases.learning.adopting import MIN_LABELS, Proposal, earlier_policy, proposal_for
from verdicts.usecases.learning.labels import Labels, count_labels
from verdicts.usecases.learning.thresholds import budget_warning
from verdicts.usecases.work.capacity import Capacity, capacity_of
from verdicts.usecases.work.jobs import last_job


@dataclass(frozen=True)
class Standing:
    labels: Labels
    alarm: str
    warning: str
    # How many audited cases the threshold in force has `cleared` since, and their `errors`.
    audits: dict[str, Any] | None
    fitting: Job | None
    failure: str
    proposal: Proposal | None
    # Why the last fit is not on offer, if it was on too little.
    too_few: str
    earlier: Policy | None
    capacity: Capacity | None


def standing_of(project: Project) -> Standing:
    fit, weighing = last_job(project, JobKind.FIT), last_job(project, JobKind.WEIGH)
    jobs = [job for job in (fit, weighing) if job]
    return Standing(
        labels=count_labels(project),
        alarm=project.alarm,
        warning=budget_warning(project.policy.rules),
        audits=_later_audits(project),
        fitting=next((job for job in jobs if not job.is_over), None),
        failure=next((job.failure for job in jobs if job.failure), ""),
        proposal=proposal_for(project),
        too_few=_obstacle(project, weighing) or _too_few(fit),
        earlier=earlier_policy(project),
        capacity=capacity_of(project),
    )


def _obstacle(project: Project, weighing: Job | None) -> str:
    obstacle = weighing and project.policy.rules.strategy == RELIABILITY and weighing.outcome.get("obstacle")
    return f"No model is offered yet: {obstacle}." if obstacle else ""


def _too_few(fit: Job | None) -> str:
    if (
        fit is None
        or fit.status != JobStatus.DONE
        or (taught := fit.outcome["model"]["labels"]) >= MIN_LABELS
    ):
        return ""
    return (
        f"No model is offered yet. One needs {MIN_LABELS} labels to learn from, and the last fit had {taught}. "
        f"About half of all labels are kept aside to test it, so it takes about {2 * MIN_LABELS} in all."
    )


def _later_audits(project: Project) -> dict[str, Any] | None:
    job = last_job(project, JobKind.WATCH_BUDGET, JobStatus.DONE)
    if job is None or not job.outcome.get("cleared"):
        return None
    watched = project.own_policies.get(version=job.outcome["version"])
    return job.outcome if watched.rules.model == project.policy.rules.model else None
