"""Changing stored cases: under their locks, and with their standing worked out afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from verdicts.models import Case, User
from verdicts.models.bulk import update_rows
from verdicts.models.cases import CaseQuerySet
from verdicts.usecases.errors import DELETED, Conflict
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.webhooks.messages import announce

_SAVED = (
    "revision",
    "holds",
    "is_audited",
    "is_rerun",
    "edits",
    "updated_at",
    "assignee",
    "lease_holder",
    "lease_expires_at",
    "appealed_at",
    "first_review",
    *Case.REVIEW_FIELDS,
    *Case.SIGN_OFF_FIELDS,
    *Case.STANDING_FIELDS,
)


@contextmanager
def changing_all(cases: QuerySet[Case]) -> Iterator[list[Case]]:
    """Fresh copies of the cases, without their texts, which are saved if the block ends well."""
    with _changing(Case.objects.filter(pk__in=cases.values("pk")).without_texts()) as fresh:
        yield fresh


@contextmanager
def _changing(cases: CaseQuerySet) -> Iterator[list[Case]]:
    with transaction.atomic():
        fresh = list(cases.locked())
        before = {case.pk: _news(case) for case in fresh}
        with keeping_counts(lambda: fresh):
            yield fresh
            now = timezone.now()
            for case in fresh:
                # Someone is working on it, so it no longer waits behind the rest of its project.
                case.updated_at, case.is_rerun = now, False
                case.update_standing()
            update_rows(fresh, _SAVED)
            announce([case for case in fresh if _news(case) != before[case.pk]])


def _news(case: Case) -> object:
    return case.status, case.review_id, case.final_verdict


@contextmanager
def changing(case: Case) -> Iterator[Case]:
    """The copy is whole, since its caller will mostly show it next."""
    with _changing(Case.objects.filter(pk=case.pk)) as found:
        if not found:
            raise Http404(DELETED)
        found[0].project = case.project
        yield found[0]


def locked(case: Case) -> Case:
    """A fresh copy, which nobody else can change or delete until the transaction ends."""
    for fresh in Case.objects.filter(pk=case.pk).locked():
        fresh.project = case.project
        return fresh
    raise Http404(DELETED)


def refuse_if_held(case: Case, user: User) -> None:
    if case.is_leased and case.lease_holder_id != user.pk:
        raise Conflict.at("", f"{case.lease_holder} is reviewing this case now", case=case.external_id)
