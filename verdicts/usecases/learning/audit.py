"""The random audit: a share of all cases goes to a person, whatever the machine made of them."""

from heapq import nsmallest
from typing import Any

from django.db import transaction

from aggregation.learning.examples import draw
from aggregation.progress import Progress
from verdicts.models import Case, Hold, Job, Policy, Project
from verdicts.usecases.errors import Conflict
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.locked_update import changing_all
from verdicts.usecases.work.capacity import fill_queue

BLIND_CHECK = 30
_AT_A_TIME = 5_000


def is_drawn(external_id: str, policy: Policy) -> bool:
    """By the id alone, so that nothing about a case's content or its result can sway it."""
    share = policy.rules.audit_share
    return share > 0 and draw("audit", external_id) < share


def draw_for_audit(case: Case, policy: Policy) -> None:
    if not case.is_audited and is_drawn(case.external_id, policy):
        if policy.rules.gold_is_random and case.gold:
            # Its gold is a random label already, and would stand before a review.
            return
        case.is_audited = True
        case.hold(Hold.AUDIT)


def draw_stored_cases(job: Job, progress: Progress) -> dict[str, Any]:
    """Decided cases are drawn too: without them the sample would be of the easier cases only."""
    project, last, drawn = job.project, 0, 0
    cases = project.cases.filter(is_audited=False).order_by("pk")
    while rows := list(cases.filter(pk__gt=last).values_list("pk", "external_id")[:_AT_A_TIME]):
        chosen = [row for row, external_id in rows if is_drawn(external_id, project.policy)]
        with changing_all(cases.filter(pk__in=chosen)) as fresh:
            for case in fresh:
                draw_for_audit(case, project.policy)
                if project.policy.rules.reviews_per_day is not None:
                    case.defer()
        last, drawn = rows[-1][0], drawn + len(fresh)
    return {"drawn": drawn}


def start_blind_check(*, project: Project) -> int:
    """Audit a few more cases, once. They are the next that a larger audit rate would draw. Gives how many."""
    ids = project.cases.filter(is_audited=False, judge_due_at=None).values_list("external_id", "pk")
    drawn = nsmallest(BLIND_CHECK, ids.iterator(), key=lambda each: draw("audit", each[0]))
    with transaction.atomic():
        lock_project(project)
        if project.cases.filter(is_audited=True, holds__has=Hold.AUDIT).exists():
            raise Conflict.at("", "cases that were drawn at random are still waiting; review those first")
        with changing_all(project.cases.filter(pk__in=[row for _, row in drawn], is_audited=False)) as cases:
            for case in cases:
                # With one time for all, the doubtful ones that were waiting already do not come first.
                case.is_audited, case.queued_at = True, None
                case.hold(Hold.AUDIT)
    if not cases:
        raise Conflict.at("", "there is no case left to check")
    fill_queue(project)
    return len(cases)
