"""Where a project's learning stands, for the page and the API."""

from dataclasses import dataclass
from typing import Any

from verdicts.models import Job, JobKind, JobStatus, Policy, Project
from verdicts.usecases.jobs import last_job
from verdicts.usecases.learning.adopting import Proposal, earlier_policy, proposal_for
from verdicts.usecases.learning.labels import Labels, count_labels
from verdicts.usecases.learning.watching import alarm_of


@dataclass(frozen=True)
class Standing:
    labels: Labels
    alarm: str
    # How many audited cases the threshold in force has `cleared` since, and their `errors`.
    audits: dict[str, Any] | None
    fitting: Job | None
    failure: str
    proposal: Proposal | None
    earlier: Policy | None


def standing_of(project: Project) -> Standing:
    fit = last_job(project, JobKind.FIT)
    return Standing(
        labels=count_labels(project),
        alarm=alarm_of(project.policy),
        audits=_later_audits(project),
        fitting=fit if fit and not fit.is_over else None,
        failure=fit.failure if fit else "",
        proposal=proposal_for(project),
        earlier=earlier_policy(project),
    )


def _later_audits(project: Project) -> dict[str, Any] | None:
    job = last_job(project, JobKind.WATCH_BUDGET, JobStatus.DONE)
    if job is None or not job.outcome.get("cleared"):
        return None
    watched = project.own_policies.get(version=job.outcome["version"])
    return job.outcome if watched.rules.model == project.policy.rules.model else None
