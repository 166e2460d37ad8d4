"""A project's judges, beside each other and against its labels. A job works that out, and the outcome is kept."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.flags import Flag
from aggregation.learning.panel_report import PanelReport
from aggregation.policy import Policy
from aggregation.progress import Progress
from aggregation.text import quote
from verdicts.models import Case, Job, JobKind, JobStatus, Project, User
from verdicts.usecases.learning.labels import count_labels, labelled, load_examples, load_newest, random_ones
from verdicts.usecases.learning.quality import MAX_LABELS, is_outdated
from verdicts.usecases.learning.weighing import weigh_if_due
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.policy_editing import known_sources, revise_policy
from verdicts.usecases.review.blindness import UNDER_AUDIT
from verdicts.usecases.work.jobs import last_job, start_once

# With fewer random labels than this, the others are used too.
_ENOUGH_RANDOM = 100


@dataclass(frozen=True)
class Panel:
    report: PanelReport | None
    # Whether every label behind the report is a random one.
    is_random: bool
    policy_version: int | None
    measured_at: datetime | None
    is_measuring: bool
    failure: str


def panel_of(project: Project) -> Panel:
    """The latest figures. If cases or the policy have changed since, new ones are asked for."""
    last, done = last_job(project, JobKind.ASSESS), last_job(project, JobKind.ASSESS, JobStatus.DONE)
    if _shown(project).exists() and (last is None or is_outdated(last, project, _fingerprint)):
        last = start_once(project=project, kind=JobKind.ASSESS)
        weigh_if_due(project)
    outcome = done.outcome if done else {}
    return Panel(
        report=outcome.get("report"),
        is_random=outcome.get("is_random", True),
        policy_version=outcome.get("version"),
        measured_at=done.finished_at if done else None,
        is_measuring=last is not None and not last.is_over,
        failure=last.failure if last else "",
    )


def _shown(project: Project) -> QuerySet[Case]:
    """An auditor sees a case's votes, and could work out its gold from what it adds to each judge's accuracy."""
    return project.cases.filter(judge_due_at=None).exclude(UNDER_AUDIT)


def _fingerprint(project: Project) -> str:
    return "{count} {changed}".format(**project.cases.aggregate(count=Count("pk"), changed=Max("updated_at")))


def run_assessment_job(job: Job, progress: Progress) -> dict[str, Any]:
    from aggregation.learning.grid import Grid
    from aggregation.learning.panel import assess_panel

    project, labels = job.project, count_labels(job.project)
    outcome = {"version": project.policy.version, "labels": _fingerprint(project)}
    progress("Reading the cases", 0.1)
    known = labelled(project).exclude(UNDER_AUDIT)
    if labels.random >= _ENOUGH_RANDOM:
        known = known.filter(random_ones(project))
    examples = load_examples(project, known, most=MAX_LABELS)
    cases: list[values.Case] = [each.case for each in examples]
    cases += load_newest(project, _shown(project).exclude(pk__in=known.values("pk")), most=MAX_LABELS)
    if not cases:
        return outcome
    progress("Comparing the judges", 0.5)
    report = assess_panel(Grid(cases, project.as_spelled_here(project.policy.rules)))
    if len(cases) < _shown(project).count():
        report["notes"].append(f"Only the newest {len(cases):,} cases were read.")
    if labels.total > labels.random >= _ENOUGH_RANDOM:
        report["notes"].append(
            "Only the random labels are used, since the cases that get reviewed are the harder ones."
        )
    return outcome | {"report": report, "is_random": all(each.is_random for each in examples)}


def weights_without(project: Project, sources: list[str]) -> dict[str, float]:
    """The policy's source weights with these judges dropped. At least one must be left."""
    rules = project.policy.rules
    known = _known(project, rules)
    if not sources:
        raise InvalidInput.at("source", "name a judge to drop")
    if unknown := [each for each in sources if each not in known]:
        raise InvalidInput.at("source", f"{quote(unknown[0])} is not one of this project's judges")
    weights = rules.source_weights | dict.fromkeys(sources, 0.0)
    if not any(weights.get(each, 1) for each in known):
        raise InvalidInput.at("source", "that would leave no judge to count; keep at least one")
    return weights


def leaves_too_few(project: Project, rules: Policy) -> bool:
    """Whether fewer judges count than a case needs, if it is not to go to review as thin evidence."""
    left = sum(rules.source_weights.get(source) != 0 for source in _known(project, rules))
    return (
        left < rules.min_judgments
        and Flag.THIN_EVIDENCE in rules.review_flags
        and not rules.has_probabilities
    )


def _known(project: Project, rules: Policy) -> set[str]:
    done = last_job(project, JobKind.ASSESS, JobStatus.DONE)
    listed = done.outcome.get("report", {}).get("judges", []) if done else []
    dropped = (source for source, weight in rules.source_weights.items() if not weight)
    return {*known_sources(project), *(each["source"] for each in listed), *dropped}


@transaction.atomic
def reweigh(*, project: Project, weights: dict[str, float], based_on: int, by: User, aggregate: bool) -> int:
    """Gives the version now in force."""
    version = revise_policy(project=project, changes={"source_weights": weights}, based_on=based_on, by=by)
    if aggregate:
        aggregate_again(project=project)
    return version
