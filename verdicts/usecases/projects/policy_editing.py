"""Editing a policy, and how far the stored cases have caught up with it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, F, Q

from aggregation.labels import Kind
from aggregation.policy import Policy, parse_policy
from verdicts.models import Project, User, VerificationResult, judgment_model
from verdicts.models.cases import UNDECIDED
from verdicts.usecases.errors import Conflict
from verdicts.usecases.projects.configuring import lock_project, set_policy

_RECENT_CASES = 2_000
_RECENT_JUDGMENTS = 30_000
_SOURCES_OFFERED = 300


@dataclass(frozen=True)
class CatchUp:
    total: int
    pending: int
    failed: int
    # Cases whose result is an earlier policy's. Counted only once none is pending.
    outdated: int

    @property
    def done(self) -> int:
        return self.total - self.pending


def draft_policy(*, project: Project, changes: Mapping[str, object], based_on: int) -> Policy:
    """The policy in force with `changes` made and all else kept, if that is still version `based_on`."""
    latest = project.own_policies.latest("version")
    if latest.version != based_on:
        author = f" by {latest.created_by}" if latest.created_by else ""
        message = f"version {latest.version} was saved{author} after you opened version {based_on}"
        raise Conflict.at("", f"{message}, so yours cannot be saved over it")
    return parse_policy({**latest.settings, **changes}, Kind(project.kind))


@transaction.atomic
def revise_policy(*, project: Project, changes: Mapping[str, object], based_on: int, by: User) -> int:
    """Gives the version now in force, which is `based_on` if nothing differs."""
    lock_project(project)
    rules = draft_policy(project=project, changes=changes, based_on=based_on)
    return set_policy(project=project, settings=rules.model_dump(mode="json"), by=by).version


def known_sources(project: Project) -> list[str]:
    """The sources of the newest cases, commonest first."""
    recent = project.cases.order_by("-pk").values("pk")[:_RECENT_CASES]
    judgments = judgment_model(project.kind).objects.current().filter(case__in=recent).exclude(source="")
    counts = Counter(judgments.values_list("source", flat=True)[:_RECENT_JUDGMENTS])
    return [source for source, _ in counts.most_common(_SOURCES_OFFERED)]


def progress_of(project: Project) -> CatchUp:
    counts = project.cases.aggregate(
        total=Count("pk"),
        pending=Count("pk", filter=UNDECIDED),
        failed=Count("pk", filter=Q(has_failed=True) & ~UNDECIDED),
    )
    latest = VerificationResult.objects.filter(case__project=project, revision=F("case__decided_revision"))
    # By settings, since restored results name the exporting desk's own versions.
    alike = [
        each.pk for each in project.policies.filter(is_imported=True) if each.rules == project.policy.rules
    ]
    outdated = 0 if counts["pending"] else latest.exclude(policy__in=[project.policy.pk, *alike]).count()
    return CatchUp(**counts, outdated=outdated)
