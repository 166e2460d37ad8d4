"""Keeping the queue to what the desk can review in a day: the riskiest cases are in it, and the others deferred.

Nothing is counted down. The places are worked out afresh from the day's reviews and the cases that wait, so a new day,
a restore, a crash or a second worker needs no care of its own.
"""

from dataclasses import dataclass
from statistics import fmean

from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from aggregation.voting.doubt import chance_of_error
from verdicts.models import Case, Facet, Hold, Project, Review, Status, attach_results
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.projects.stats import counts_of
from verdicts.usecases.store.locked_update import changing_all

_AT_A_TIME = 2_000
_SAMPLED = 500
# SQLite looks up a comparison in an index, and not a bare column.
_AUDIT = Q(is_audited=Value(True), holds=(Hold.AUDIT.value,))
_DOUBTFUL = Q(holds=())


@dataclass(frozen=True)
class Capacity:
    reviews_per_day: int
    reviews_today: int
    queued: int
    deferred: int
    deferred_audits: int
    # By the model's probabilities, so None without one: among the deferred cases, and among those and the cleared.
    deferred_error: float | None
    expected_error: float | None


def share_out_places() -> bool:
    """The sweep, for a new day or policy and for cases that came or went. True if there may be more to move."""
    return any([fill_queue(project) for project in Project.objects.all()])  # noqa: C419 - every project has a turn


def fill_queue(project: Project) -> bool:
    """Move some of the cases that are on the wrong side of the day's limit. True if there were any."""
    if project.policy.rules.reviews_per_day is None and not counts_of(project, Facet.STATUS)[Status.DEFERRED]:
        return False
    # Mostly there is nothing to do, which is found out without a lock.
    if not any(_moves(project)):
        return False
    with transaction.atomic():
        lock_project(project)
        project.policy = project.own_policies.latest("version")
        joining, leaving = _moves(project)
        with changing_all(Case.objects.filter(pk__in=joining | leaving)) as cases:
            for case in cases:
                if case.pk in joining:
                    case.status = Status.NEEDS_REVIEW
                else:
                    case.defer()
    return True


def _moves(project: Project) -> tuple[set[int], set[int]]:
    """The rows that should join the queue, and those that should leave it."""
    deferred = project.cases.filter(status=Status.DEFERRED)
    if (limit := project.policy.rules.reviews_per_day) is None:
        return set(deferred.values_list("pk", flat=True)[:_AT_A_TIME]), set()
    queued = project.cases.waiting()
    if project.open_sign_off:
        # Nobody is offered these unless the sign-off calls them, so they take no place.
        queued, deferred = (
            each.exclude(_DOUBTFUL, sign_off=project.open_sign_off) for each in (queued, deferred)
        )
    may_wait = (_AUDIT | _DOUBTFUL) & Q(signed_verdict=None) & ~Q(lease_expires_at__gt=timezone.now())
    places = max(limit - _reviews_today(project) - queued.exclude(may_wait).count(), 0)
    queued = queued.filter(may_wait)
    by_priority = bool(project.policy.rules.priority_field)
    inside, outside = (_first(each, places, by_priority=by_priority) for each in (queued, deferred))
    chosen = {row for *_, row in sorted(inside + outside)[:places]}
    joining = [row for *_, row in outside if row in chosen]
    others = queued.order_by().values_list("pk", flat=True)[: places + _AT_A_TIME]
    leaving = [row for row in others if row not in chosen]
    return set(joining[:_AT_A_TIME]), set(leaving[:_AT_A_TIME])


def _first(cases: QuerySet[Case], most: int, *, by_priority: bool) -> list[tuple[int, float, int]]:
    """Audits in order of arrival, so that those done are a random sample too, then by priority, then the riskiest."""
    found = [(0, 0.0, row) for row in cases.filter(_AUDIT).order_by("pk").values_list("pk", flat=True)[:most]]
    cases = cases.filter(_DOUBTFUL)
    for group, field in ((1, "priority"), (2, "doubt")) if by_priority else ((2, "doubt"),):
        ranked = cases.filter(priority__isnull=field != "priority") if by_priority else cases
        best = ranked.order_by(f"-{field}", "pk").values_list(field, "pk")[: most - len(found)]
        found += [(group, -value, row) for value, row in best]
    return found


def _reviews_today(project: Project) -> int:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    # With the plain column, SQLite would read the project's cases instead of the day's reviews.
    today = Review.objects.filter(created_at__gte=midnight).alias(project=F("case__project") + 0)
    return today.filter(project=project.pk).count()


def capacity_of(project: Project) -> Capacity | None:
    if (limit := project.policy.rules.reviews_per_day) is None:
        return None
    counts = counts_of(project, Facet.STATUS)
    errors = {status: _expected_error(project, status) for status in (Status.DEFERRED, Status.DECIDED)}
    parts = [(errors[status], counts[status]) for status in errors if counts[status]]
    known = [(error, cases) for error, cases in parts if error is not None]
    return Capacity(
        reviews_per_day=limit,
        reviews_today=_reviews_today(project),
        queued=counts[Status.NEEDS_REVIEW],
        deferred=counts[Status.DEFERRED],
        deferred_audits=project.cases.filter(_AUDIT, status=Status.DEFERRED).count(),
        deferred_error=errors[Status.DEFERRED],
        expected_error=round(fmean(*zip(*known, strict=True)), 6) if known and known == parts else None,
    )


def _expected_error(project: Project, status: Status) -> float | None:
    """From the newest cases of this status, unless some of them were aggregated without a model."""
    if not project.policy.rules.has_probabilities:
        return None
    cases = list(project.cases.filter(status=status).without_texts().order_by("-pk")[:_SAMPLED])
    attach_results(cases)
    results = (case.latest_result.data for case in cases if case.latest_result)
    chances = [chance_of_error(result) for result in results if result]
    known = [chance for chance in chances if chance is not None]
    return round(fmean(known), 6) if known and known == chances else None
