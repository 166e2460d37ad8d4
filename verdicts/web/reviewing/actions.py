"""What the review panel's buttons do. A refusal draws the case again, with all that was entered."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import wraps
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from aggregation.answers.sameness import lookalike
from aggregation.answers.written import as_written
from aggregation.errors import InvalidInput
from aggregation.wording import excerpt, quoted
from verdicts.models import Case, Hold, Review
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.appeals import appeal_case, withdraw_appeal
from verdicts.usecases.review.decisions import refuse_if_reviewed_since, review_case
from verdicts.usecases.review.flags_and_assignments import comment_on, flag_case
from verdicts.usecases.review.inbox import mentions_in
from verdicts.usecases.review.queue import escalate_case, release_lease, renew_lease, skip_case
from verdicts.usecases.review.stages import stage_for
from verdicts.usecases.store.locked_update import locked
from verdicts.web.access import View, Visit, in_project
from verdicts.web.case_page import show_case
from verdicts.web.reviewing.choices import Draft
from verdicts.web.reviewing.panel import last_review
from verdicts.web.reviewing.queue import next_case
from verdicts.web.reviewing.serving import IN_QUEUE
from verdicts.web.wording import verdict_text

_CHANGED = "This case has changed since you opened it. Look at it again before you decide."
_NAME = re.compile("[0-9a-f]{32}")
_LOOKALIKE = "lookalike"
_NOTE_NEEDED = "Say in the note why you overrule the machine."


def _keeping_the_note(view: Callable[[Visit, int], HttpResponse]) -> View:
    @wraps(view)
    def kept(visit: Visit, pk: int) -> HttpResponse:
        try:
            return view(visit, pk)
        except Http404:
            return visit.render(
                "cases/gone.html", {"draft": Draft.read(visit.request.POST)}, HTTPStatus.NOT_FOUND
            )

    return kept


def _button(
    *, moves_on: bool, action: Action = Action.REVIEW
) -> Callable[[Callable[[Visit, Case, Draft], str]], View]:
    """Makes a view of a function that acts on a case and says what it did."""

    def decorate(act: Callable[[Visit, Case, Draft], str]) -> View:
        @wraps(act)
        def view(visit: Visit, pk: int) -> HttpResponse:
            request, case = visit.request, visit.case(pk)
            address = reverse("case", args=[visit.project.slug, pk], query=request.GET)
            # A refused form is shown at this address, so its links lead here, as does signing in again.
            if request.method == "GET":
                return redirect(address)
            draft, was_signing = Draft.read(request.POST), visit.project.open_sign_off
            try:
                messages.success(request, act(visit, case, draft), extra_tags=_receipt(visit, whole=moves_on))
            except (InvalidInput, PermissionDenied) as error:
                if isinstance(error, InvalidInput) and error.problems[0].path == _LOOKALIKE:
                    draft = replace(draft, told=draft.answer.strip())
                return show_case(visit, visit.case(pk), draft, _refusal(error), _status(error))
            _warn_of_strangers(visit, draft.note)
            if was_signing and not visit.project.open_sign_off:
                return redirect("sign-off", visit.project.slug, was_signing)
            return next_case(visit, after=pk) if moves_on and IN_QUEUE in request.GET else redirect(address)

        return require_http_methods(["GET", "POST"])(in_project(action)(_keeping_the_note(view)))

    return decorate


def _warn_of_strangers(visit: Visit, note: str) -> None:
    if unknown := [name for name, user in mentions_in(note, visit.project).items() if user is None]:
        names = excerpt(", ".join(f"@{name}" for name in unknown))
        messages.warning(visit.request, f"Nobody was told of {names}: no member has that name.")


def _receipt(visit: Visit, *, whole: bool) -> str:
    """Tells the browser which draft it can drop. A flag or a comment uses up the note, and leaves the choice."""
    return "".join(f"saved-{'whole' if whole else 'note'}-{stamp}" for stamp in _names(visit, "draft")[:1])


@_button(moves_on=True)
def decide(visit: Visit, case: Case, draft: Draft) -> str:
    form = visit.request.POST
    verdict, rating = (form["confirm"], "") if form.get("confirm") else draft.decision()
    if not form.get("confirm") and draft.is_typed:
        _say_how_it_is_read(case, draft.answer.strip(), told=draft.told)
    decided = review_case(
        case=case,
        by=visit.user,
        verdict=verdict,
        rating=rating,
        note=draft.note,
        revision=_number(visit, "revision"),
        last_review=_number(visit, "last_review"),
        shows_ties=True,
        opened_at=_opened_at(visit),
    )
    review = decided.reviews.filter(by=visit.user).latest("pk")
    return _confirmation(decided, visit.sight.shown_review(decided, review))


def _say_how_it_is_read(case: Case, typed: str, *, told: str) -> None:
    """Once, before saving: the reviewer may have meant the listed answer, or may mean that its unit is wrong."""
    listed = lookalike(typed, case.latest_result.data if case.latest_result else None)
    if listed and told != typed:
        message = (
            f"{quoted(typed)} is kept as you typed it, and counts as a different answer from {quoted(listed)}. "
            f"If you mean that, save again. If they are the same, choose {quoted(listed)}"
        )
        raise InvalidInput.at(_LOOKALIKE, message)


@_button(moves_on=True)
@transaction.atomic
def skip(visit: Visit, case: Case, draft: Draft) -> str:
    """A note that was typed is left as a comment, for whoever gets the case next."""
    skip_case(case=case, by=visit.user)
    if draft.note.strip():
        comment_on(case=case, text=draft.note, by=visit.user)
    return f"Skipped {excerpt(case.external_id)}."


@_button(moves_on=True)
@transaction.atomic
def escalate(visit: Visit, case: Case, draft: Draft) -> str:
    _refuse_if_reviewed_since(visit, case)
    escalate_case(case=case, reason=draft.note, by=visit.user)
    return f"Escalated {excerpt(case.external_id)} to a lead."


@_button(moves_on=False)
def send_to_review(visit: Visit, case: Case, draft: Draft) -> str:
    flag_case(case=case, reason=draft.note, by=visit.user)
    return "Flagged for review."


@_button(moves_on=False)
def appeal(visit: Visit, case: Case, draft: Draft) -> str:
    appeal_case(case=case, reason=draft.note, by=visit.user)
    return "Appealed. It goes to someone who has not decided it."


@_button(moves_on=False, action=Action.MANAGE)
def withdraw(visit: Visit, case: Case, draft: Draft) -> str:
    withdraw_appeal(case=case, reason=draft.note, by=visit.user)
    return "The appeal is withdrawn."


@_button(moves_on=False)
def comment(visit: Visit, case: Case, draft: Draft) -> str:
    comment_on(case=case, text=draft.note, by=visit.user)
    return "Comment added."


@require_POST
@in_project(Action.REVIEW)
def lease(visit: Visit, pk: int) -> HttpResponse:
    """Take, renew or release the lease. The answer has a warning for a page that is out of date."""
    case, user = visit.case(pk), visit.user
    # The page's own name, and when it leaves, also the one that it was drawn with.
    pages = _names(visit, "page")[:2]
    if "release" in visit.request.POST:
        release_lease(case=case, user=user, pages=pages)
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    try:
        with transaction.atomic():
            _refuse_if_reviewed_since(visit, case)
            stage_for(case, user)
            renew_lease(case=case, user=user, page=pages[0] if pages else "")
    except (InvalidInput, PermissionDenied) as error:
        return JsonResponse({"warning": _refusal(error)})
    is_stale = not case.is_pending and case.revision != _number(visit, "revision")
    return JsonResponse({"warning": _CHANGED if is_stale else ""})


def _refuse_if_reviewed_since(visit: Visit, case: Case) -> None:
    """Also locks the case until the transaction ends, so that no review can come in between."""
    refuse_if_reviewed_since(last_review(locked(case)), _number(visit, "last_review"), visit.user)


def _names(visit: Visit, field: str) -> list[str]:
    return [name for name in visit.request.POST.getlist(field) if _NAME.fullmatch(name)]


def _number(visit: Visit, name: str) -> int:
    """A form that lacks the number counts as out of date."""
    try:
        return int(visit.request.POST.get(name, ""))
    except ValueError:
        return -1


def _opened_at(visit: Visit) -> datetime | None:
    seconds = _number(visit, "opened_at")
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds <= timezone.now().timestamp() else None


def _confirmation(case: Case, review: Review) -> str:
    verdict = review.rating or verdict_text(
        review.typed or as_written(review.result.data, review.verdict), case.project.kind
    )
    done = f"{'Overruled' if review.overrules else 'Reviewed'} {excerpt(case.external_id)}: {verdict}."
    if Hold.SECOND_REVIEW in case.holds:
        return f"{done} It now waits for a second review."
    if Hold.DISAGREEMENT in case.holds:
        return f"{done} An earlier review differs, so a lead decides."
    return done


def _refusal(error: InvalidInput | PermissionDenied) -> str:
    if isinstance(error, PermissionDenied):
        return str(error)
    problem = error.problems[0]
    if problem.path == "revision":
        return _CHANGED
    if problem.message.startswith("is too long"):
        return f"The {'answer' if problem.path == 'verdict' else 'note'} {problem.message}."
    if problem.path == "note":
        return _NOTE_NEEDED
    if isinstance(error, Conflict):
        # It may start with a username, whose letter case is kept.
        return f"{problem.message.replace('this', 'This', problem.message.startswith('this '))}."
    text = problem.message.removeprefix("is required: ")
    text = f"the verdict {text}" if problem.path == "verdict" else text
    return f"{text[0].upper()}{text[1:]}."


def _status(error: InvalidInput | PermissionDenied) -> HTTPStatus:
    if isinstance(error, PermissionDenied):
        return HTTPStatus.FORBIDDEN
    return HTTPStatus.CONFLICT if isinstance(error, Conflict) else HTTPStatus.BAD_REQUEST
