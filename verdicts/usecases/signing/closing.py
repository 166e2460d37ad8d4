"""The end of a sign-off: its cases take their signed verdicts, or go back to the ordinary queue."""

from collections import defaultdict
from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from verdicts.models import BatchCase, Case, EventKind, Hold, Project, SignOff, SignOffState
from verdicts.usecases.store.events import record
from verdicts.usecases.store.locked_update import changing_all

_AT_A_TIME = 5_000


def close(sign_off: SignOff, *, abandoned_because: str = "") -> None:
    """It is signed, unless a reason is given. The caller has locked the project."""
    project = sign_off.project
    with changing_all(project.cases.filter(turn__isnull=False)) as called:
        for case in called:
            case.lift(Hold.SIGN_OFF)
    if abandoned_because:
        _release_cases(sign_off)
    else:
        _sign_cases(sign_off)
    sign_off.state = SignOffState.ABANDONED if abandoned_because else SignOffState.SIGNED
    sign_off.reason, sign_off.closed_at = abandoned_because, timezone.now()
    sign_off.save()
    project.open_sign_off = None
    Project.with_deleted.filter(pk=project.pk).update(open_sign_off=None)


def _release_cases(sign_off: SignOff) -> None:
    """Those that were signed before go back to that sign-off, whose sample still speaks for them."""
    cases = Case.objects.filter(sign_off=sign_off.pk)
    signed = BatchCase.objects.filter(case=OuterRef("pk"), sign_off__state=SignOffState.SIGNED)
    cases.filter(signed_verdict__isnull=False).update(
        sign_off=Subquery(signed.order_by("-sign_off").values("sign_off")[:1])
    )
    cases.update(sign_off=None)


def _sign_cases(sign_off: SignOff) -> None:
    members, last = sign_off.batch.filter(has_left=False).order_by("case"), 0
    while part := list(members.filter(case__gt=last)[:_AT_A_TIME]):
        verdicts = {member.case_id: member.verdict for member in part if member.case_id}
        alike = defaultdict(list)
        with changing_all(Case.objects.filter(pk__in=verdicts)) as cases:
            for case in cases:
                case.signed_verdict = verdicts[case.pk]
                case.lift(Hold.REOPENED)
                alike[case.signed_verdict].append(case)
            for verdict, group in alike.items():
                details: dict[str, Any] = {"sign_off": sign_off.pk, "error_bound": sign_off.error_bound}
                record(group, EventKind.SIGNED, by=sign_off.by, verdict=verdict or None, **details)
        last = part[-1].case_id or 0
