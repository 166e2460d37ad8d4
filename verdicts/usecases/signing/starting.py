"""What a lead does: start a sign-off, give up on one of its cases, or abandon it."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q, QuerySet

from aggregation.errors import InvalidInput
from aggregation.signing.progress import Finding, Role, check_terms, lot_of, new_seed
from aggregation.wording import amount
from verdicts.models import BatchCase, Case, EventKind, Hold, JobKind, Project, SignOff, SignOffState, User
from verdicts.models.bulk import insert_rows
from verdicts.usecases.errors import Conflict
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.projects.search import find_cases
from verdicts.usecases.signing.advancing import advance
from verdicts.usecases.signing.closing import close
from verdicts.usecases.store.events import record
from verdicts.usecases.store.locked_update import changing, refuse_if_held
from verdicts.usecases.work.jobs import start_once

# A worker holds the whole batch in memory while it is taught.
MAX_CASES, MAX_JUDGMENTS = 100_000, 1_500_000


@transaction.atomic
def start_sign_off(
    *,
    project: Project,
    max_error: float,
    confidence: float = 0.9,
    filters: Mapping[str, str] | None = None,
    by: User,
) -> SignOff:
    check_terms(max_error, confidence)
    lock_project(project)
    if project.open_sign_off:
        raise Conflict.at("", "a sign-off is open already; finish it or abandon it first")
    cases = project.cases.filter(pk__in=find_cases(project, filters or {}, by).values("pk"))
    if waiting := cases.with_the_judge().count():
        raise Conflict.at(
            "", f"the judge has yet to finish {amount(waiting, 'case')} of the batch; wait for it"
        )
    columns = ("pk", "external_id", "revision", "judgment_count", "review", "gold")
    rows = list(cases.locked().values_list(*columns)[: MAX_CASES + 1])
    if not rows:
        raise InvalidInput.at("", "there is no case to sign off")
    if len(rows) > MAX_CASES or sum(row[3] for row in rows) > MAX_JUDGMENTS:
        limits = f"{MAX_CASES:,} cases and {MAX_JUDGMENTS:,} judgments"
        raise InvalidInput.at(
            "", f"a batch has at most {limits}; filter the cases, and sign them off in parts"
        )
    sign_off = project.sign_offs.create(
        policy=project.policy,
        by=by,
        filters=dict(filters or {}),
        max_error=max_error,
        confidence=confidence,
        earlier_attempts=_earlier_attempts(project, cases),
        seed=new_seed(),
        first_cases=len(rows),
        cases=len(rows),
        labelled=sum(bool(review or gold) for *_, review, gold in rows),
    )
    insert_rows(
        BatchCase,
        ("sign_off", "case", "external_id", "revision", "lot"),
        (
            (sign_off.pk, row, id_, revision, None if review or gold else lot_of(sign_off.seed, id_))
            for row, id_, revision, _, review, gold in rows
        ),
    )
    Case.objects.filter(pk__in=sign_off.batch.values("case")).update(sign_off=sign_off.pk)
    Project.objects.filter(pk=project.pk).update(open_sign_off=sign_off.pk)
    # At once, so that the doubtful cases are known by the time that the first random ones are reviewed.
    start_once(project=project, kind=JobKind.SIGN_OFF)
    advance(project)
    sign_off.refresh_from_db()
    return sign_off


def _earlier_attempts(project: Project, cases: QuerySet[Case]) -> int:
    """Those that were abandoned after a look at their sample. Starting afresh must not be a free second chance."""
    return sum(
        each.batch.filter(role=Role.SAMPLE).exclude(finding=Finding.OPEN).exists()
        and each.batch.filter(case__in=_not_signed_since(each, cases)).exists()
        for each in project.sign_offs.filter(state=SignOffState.ABANDONED)
    )


def _not_signed_since(attempt: SignOff, cases: QuerySet[Case]) -> QuerySet[Case]:
    """A signing settles the attempts before it, and not a later try at a lower limit."""
    return cases.filter(Q(signed_verdict=None) | Q(sign_off=None) | Q(sign_off__lt=attempt.pk))


@transaction.atomic
def give_up_on(*, sign_off: SignOff, case: Case, by: User) -> None:
    """Nobody can decide it, so it counts as wrong."""
    lock_project(sign_off.project)
    with changing(case) as case:
        if case.turn is None or case.sign_off != sign_off.pk:
            raise Conflict.at("", "the sign-off is not waiting for this case", case=case.external_id)
        refuse_if_held(case, by)
        case.lift(Hold.SIGN_OFF, Hold.ESCALATED)
        case.lease_holder = case.lease_expires_at = None
        sign_off.batch.filter(case=case).update(finding=Finding.UNDECIDABLE)
        record([case], EventKind.UNDECIDABLE, by=by)
    advance(sign_off.project)


@transaction.atomic
def abandon(*, sign_off: SignOff, by: User) -> None:
    """Its reviews stay, as any others do."""
    advance(sign_off.project)
    sign_off.refresh_from_db()
    if sign_off.state == SignOffState.SIGNED:
        raise Conflict.at("", "this sign-off is signed, and its record is permanent")
    if sign_off.is_open:
        close(sign_off, abandoned_because=f"{by} abandoned it.")
