"""Bringing an open sign-off up to date with what has happened to its cases."""

from itertools import count

from django.db.models import F, Max, Q

from aggregation.answers.sameness import counted_as, plainly_same
from aggregation.signing.progress import Finding, Progress, Role, Step, risk_of
from verdicts.models import BatchCase, Case, Hold, SignOff, attach_results
from verdicts.models.bulk import update_rows
from verdicts.models.cases import LABELLED
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.store.locked_update import changing_all

TURN_FIELDS = ("lot", "rank", "turn", "role", "finding", "stake")
_LABEL_FIELDS = ("review_number", "reviewer", "reviewed_at", "gold", "answer", "machine_verdict")


def progress_of(sign_off: SignOff) -> Progress:
    turns = sign_off.batch.filter(turn__isnull=False).order_by("turn").values_list("role", "finding", "stake")
    steps = [Step(Role(role), Finding(finding), stake) for role, finding, stake in turns]
    return Progress(
        max_error=sign_off.max_error,
        risk=risk_of(sign_off.confidence, sign_off.earlier_attempts),
        cases=sign_off.cases,
        labelled=sign_off.labelled,
        steps=steps,
        uncalled=sign_off.first_cases - sign_off.labelled - len(steps),
    )


def give_turns(sign_off: SignOff, members: list[BatchCase], role: Role, stake: float = 0.0) -> None:
    """To those that are still in the running. The caller saves `TURN_FIELDS`."""
    if members := [member for member in members if member.lot is not None]:
        turns = count((sign_off.batch.aggregate(last=Max("turn"))["last"] or 0) + 1)
        for member in members:
            member.lot = member.rank = None
            member.turn, member.role, member.finding, member.stake = next(turns), role, Finding.OPEN, stake


def note_departures(sign_off: SignOff) -> None:
    """A case that has left keeps what was found about it, so that removing a wrong one hides nothing."""
    if Case.objects.filter(sign_off=sign_off.pk).count() == sign_off.cases:
        return
    gone = list(sign_off.batch.filter(has_left=False).exclude(case__sign_off=sign_off.pk))
    give_turns(sign_off, gone, Role.OUT_OF_TURN)
    for member in gone:
        member.has_left = True
        if member.finding in (Finding.OPEN, Finding.UNDECIDABLE):
            member.finding = Finding.UNKNOWN
    update_rows(gone, ("has_left", *TURN_FIELDS))
    sign_off.cases -= len(gone)


def note_labels(sign_off: SignOff) -> None:
    """New decisions, corrections and gold. A decision stands before gold, since it is the final verdict."""
    labelled = sign_off.project.cases.filter(LABELLED, sign_off=sign_off.pk)
    is_new = Q(case__review__isnull=False) & ~Q(review_number=F("case__review")) | Q(case__review=None) & ~Q(
        gold=F("case__gold")
    )
    rows = list(sign_off.batch.filter(is_new, case__in=labelled).values_list("pk", flat=True))
    for start in range(0, len(rows), BATCH_CASES):
        part = BatchCase.objects.filter(pk__in=rows[start : start + BATCH_CASES])
        members = list(part.select_related("case__review__by").order_by("pk"))
        cases = [member.case for member in members if member.case]
        attach_results(cases)
        give_turns(sign_off, members, Role.OUT_OF_TURN)
        for member, case in zip(members, cases, strict=True):
            _note_label(sign_off, member, case)
        update_rows(members, (*TURN_FIELDS, *_LABEL_FIELDS))
        if answered_by_gold := [case.pk for case in cases if case.turn is not None]:
            with changing_all(Case.objects.filter(pk__in=answered_by_gold)) as fresh:
                for case in fresh:
                    case.lift(Hold.SIGN_OFF)


def _note_label(sign_off: SignOff, member: BatchCase, case: Case) -> None:
    result = case.latest_result.data if case.latest_result else None
    verdict = result["verdict"] if result else None
    if review := case.review:
        member.review_number, member.reviewer, member.reviewed_at = (
            review.pk,
            review.author,
            review.created_at,
        )
        member.answer = review.verdict
    else:
        is_the_vote = result and not case.is_pending and result.get("correct")
        member.gold = case.gold
        member.answer = verdict if is_the_vote else sign_off.project.labels.named(case.gold) or case.gold
    if member.turn is not None:
        if member.machine_verdict is None:
            member.machine_verdict = verdict or ""
        merged = case.edits.get("merged", {})
        given, fixed = (counted_as(each or None, merged) for each in (member.answer, member.machine_verdict))
        member.finding = Finding.RIGHT if plainly_same(given, fixed, result) else Finding.WRONG
