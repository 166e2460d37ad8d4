"""The record of sendings. It is in the database, so that every web process sees the same."""

import time
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone

from verdicts.models import Submission
from verdicts.web.once.sending import Sending

PATIENCE = timedelta(minutes=1)
REPLY_KEPT_FOR = timedelta(minutes=10)

_LOOK_EVERY_SECONDS = 0.05


def claim(sending: Sending) -> tuple[Submission, bool]:
    """Its row, and whether this request is the one to act. It waits while an earlier one is at work."""
    while True:
        earlier = Submission.objects.filter(digest=sending.digest).first()
        if earlier is None:
            with suppress(IntegrityError), transaction.atomic():
                names = {"digest": sending.digest, "browser": sending.browser, "form": sending.form}
                return Submission.objects.create(**names), True
        elif earlier.answered_at or timezone.now() > earlier.sent_at + PATIENCE:
            return earlier, False
        time.sleep(_LOOK_EVERY_SECONDS)


def reply_to(sending: Sending, earlier: Submission) -> HttpResponse | None:
    is_fresh = earlier.answered_at and timezone.now() < earlier.answered_at + REPLY_KEPT_FOR
    return sending.unseal(earlier.reply) if is_fresh else None


@transaction.atomic
def remember(sending: Sending, submission: Submission, response: HttpResponseBase) -> None:
    now = timezone.now()
    reply = sending.seal(response) if isinstance(response, HttpResponse) else ""
    Submission.objects.filter(pk=submission.pk).update(answered_at=now, reply=reply)

    before = Q(browser=sending.browser, answered_at__lt=submission.sent_at)
    rows = Submission.objects.select_for_update(skip_locked=True).values("pk")
    # The form has since been sent with other content, so its earlier content would be a change again.
    replaced = before & Q(form=sending.form)
    unsendable = Q(sent_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    Submission.objects.filter(pk__in=rows.filter(replaced | unsendable)).delete()
    # What the browser did next may have undone what an earlier reply says.
    outdated = rows.exclude(reply="").filter(before | Q(answered_at__lt=now - REPLY_KEPT_FOR))
    Submission.objects.filter(pk__in=outdated).update(reply="")
