"""The random audit: a share of all cases goes to a person, whatever the machine made of them."""

from typing import Any

from aggregation.learning.examples import draw
from verdicts.models import Case, Hold, Job, Policy
from verdicts.usecases.store.locked_update import changing_all
from verdicts.usecases.work.heartbeat import Progress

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
        last, drawn = rows[-1][0], drawn + len(fresh)
    return {"drawn": drawn}
