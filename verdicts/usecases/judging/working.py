"""Taking a case that waits for its judge, and seeing it through: to judgments, a later try or a failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from threading import Lock

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from aggregation.text import clean_text, shorten
from verdicts.judges.base import JudgeError, Notebook, TryLater
from verdicts.judges.settings import RUBRIC
from verdicts.models import Case, Judging
from verdicts.usecases.errors import Conflict
from verdicts.usecases.judging.again import asked_again, make_due
from verdicts.usecases.judging.finding import StillIndexing
from verdicts.usecases.judging.judgments import NoVideoYet, ask_the_judge, store_judgments
from verdicts.usecases.judging.panel_item import NoRunYet, ask_about_one, store_for_one, wait_for_a_run
from verdicts.usecases.store.locked_update import changing
from verdicts.usecases.store.media import video_of
from verdicts.usecases.work.aggregating import settle_as_failed
from verdicts.usecases.work.heartbeat import heartbeat
from verdicts.usecases.work.leases import LEASE, take_lease

MAX_ATTEMPTS = 5
_FIRST_WAIT = timedelta(seconds=10)
_UNTIL_WOKEN = timedelta(days=36_500)

logger = logging.getLogger(__name__)


def judge_next() -> bool:
    """Judge the case that has waited longest. False when none is due."""
    case = (
        Case.objects.with_the_judge()
        .filter(judge_due_at__lte=timezone.now())
        .order_by("judge_due_at")
        .first()
    )
    if case is None:
        return False
    with transaction.atomic():
        if not take_lease(case, "judge_due_at"):
            return True
        judging, _ = Judging.objects.get_or_create(case=case)
        judging.attempts, judging.step, judging.updated_at = judging.attempts + 1, "Starting", timezone.now()
        judging.save()
    _attempt(case, judging)
    return True


def retry_case(*, case: Case) -> Case:
    """Try a failed case again, or one that is waiting for its next try now. What was answered is not asked again."""
    with changing(case) as case:
        is_resting = Judging.objects.filter(case=case, step="").exclude(setback="").exists()
        if not is_resting and (case.is_pending or not case.has_failed):
            raise Conflict.at("", "this case has not failed", case=case.external_id)
        make_due(case)
    return case


def wait_after(attempts: int, setback: TryLater) -> timedelta:
    return max(_FIRST_WAIT * 3.0 ** (attempts - 1), timedelta(seconds=setback.seconds))


def _attempt(case: Case, judging: Judging) -> None:
    try:
        if judging.attempts > MAX_ATTEMPTS:
            raise JudgeError(f"It was interrupted {MAX_ATTEMPTS} times.")
        with _notebook(case, judging) as notebook:
            store = _ask(case, judging, notebook)
        if not store():
            _wait(case, timedelta(0), attempts=0)
    except (OperationalError, InterfaceError):
        # The case is taken again when its lease runs out.
        raise
    except StillIndexing:
        _wait(case, timedelta(seconds=2), attempts=0, step="Waiting for the library to be indexed")
    except NoRunYet:
        wait_for_a_run(case)
    except NoVideoYet:
        with transaction.atomic():
            # Under the lock that an upload takes to wake the case, so that one cannot slip in between.
            list(Case.objects.filter(pk=case.pk).locked())
            delay = timedelta(0) if video_of(case) else _UNTIL_WOKEN
            _wait(case, delay, attempts=0, step="Waiting for the video to be uploaded")
    except JudgeError as error:
        if isinstance(error, TryLater) and judging.attempts < MAX_ATTEMPTS:
            delay = wait_after(judging.attempts, error)
            _wait(case, delay, attempts=judging.attempts, setback=str(error))
        else:
            _fail(case, str(error))
    except Exception as error:
        logger.exception("Case %s could not be judged.", case.pk)
        _fail(case, f"An unexpected {type(error).__name__}; the worker's log has the cause.")


def _ask(case: Case, judging: Judging, notebook: Notebook) -> Callable[[], bool]:
    """Gives what stores the answer, unless the case has changed meanwhile."""
    if case.project.judge == RUBRIC:
        votes = ask_about_one(case, notebook, was_asked=judging.again_in is not None)
        return partial(store_for_one, case, votes, judging.again_by)
    return partial(store_judgments, case, ask_the_judge(case, notebook))


@contextmanager
def _notebook(case: Case, judging: Judging) -> Iterator[Notebook]:
    row, turn, is_over = Judging.objects.filter(pk=judging.pk), Lock(), False

    def renew(step: str, progress: float) -> None:
        with turn:
            # A late beat would undo the wait that follows the attempt.
            if not is_over and row.update(
                step=step or "Starting", progress=progress, updated_at=timezone.now()
            ):
                Case.objects.with_the_judge().filter(pk=case.pk).update(judge_due_at=timezone.now() + LEASE)

    def keep(answers: object) -> None:
        row.update(answers=answers)

    try:
        with heartbeat(renew) as progress:
            yield Notebook(judging.answers, keep, progress, will_retry=judging.attempts < MAX_ATTEMPTS)
    finally:
        with turn:
            is_over = True


@transaction.atomic
def _wait(case: Case, delay: timedelta, *, attempts: int, step: str = "", setback: str = "") -> None:
    Case.objects.filter(pk=case.pk, judge_due_at__isnull=False).update(judge_due_at=timezone.now() + delay)
    Judging.objects.filter(case=case).update(
        attempts=attempts, step=step, setback=setback, updated_at=timezone.now()
    )


@transaction.atomic
def _fail(case: Case, cause: str) -> None:
    """The failure settles this revision. Any later one is due at once."""
    _wait(case, timedelta(0), attempts=0)
    kept = "Its earlier judgments are kept. " if asked_again(case) else ""
    settle_as_failed(case, shorten(clean_text(kept + cause), 1000))
