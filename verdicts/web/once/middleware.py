"""The first sending of a form acts, and any repeat of it gets the same reply."""

import logging
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

from django.db import DatabaseError, InterfaceError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

from verdicts.models import Submission
from verdicts.web.once import ledger
from verdicts.web.once.sending import Sending
from verdicts.web.outages import OutageMiddleware

_View = TypeVar("_View", bound=Callable[..., HttpResponseBase])
_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)

logger = logging.getLogger(__name__)


def repeatable(view: _View) -> _View:
    """For a view whose reply is wanted afresh each time. Repeats then only wait their turn."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


@dataclass
class _Attempt:
    """Watches the view's queries. A form that stored nothing, as a refused one or a preview, can be sent again."""

    sending: Sending
    submission: Submission
    is_repeatable: bool
    has_stored: bool = False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        result = execute(sql, *rest)
        if not self.has_stored and _WRITE.match(str(sql)):
            transaction.on_commit(self._note_commit)
        return result

    def _note_commit(self) -> None:
        self.has_stored = True

    def finish(self, response: HttpResponseBase) -> None:
        try:
            if self.has_stored and not self.is_repeatable and response.status_code < HTTPStatus.BAD_REQUEST:
                ledger.remember(self.sending, self.submission, response)
            else:
                self.submission.delete()
        except (DatabaseError, InterfaceError) as error:
            # The person must still get the reply, and the claim that is left keeps a repeat from acting.
            logger.error("The reply to a form could not be recorded: %s", error)


class OnceMiddleware:
    """It stands outside the session's middleware, so that the reply which it keeps has all its cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        with ExitStack() as watching:
            request.META["verdicts.watching"] = watching
            response = self.get_response(request)
        if attempt := request.META.pop("verdicts.attempt", None):
            attempt.finish(response)
        return response

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        # The API reads its own bodies.
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        try:
            if (sending := Sending.of(request)) is None:
                return None
            submission, is_first = ledger.claim(sending)
        except UnreadablePostError:
            # The connection broke, and the check for forgery will refuse what is left.
            return None
        except Exception as error:
            if response := OutageMiddleware(self.get_response).process_exception(request, error):
                return response
            raise
        if not is_first:
            return ledger.reply_to(sending, submission) or _already_sent(request, submission)
        attempt = _Attempt(sending, submission, getattr(view, "is_repeatable", False))
        request.META["verdicts.attempt"] = attempt
        request.META["verdicts.watching"].enter_context(connection.execute_wrapper(attempt))
        return None


def _already_sent(request: HttpRequest, earlier: Submission) -> HttpResponse:
    page = request.headers.get("Referer", "")
    context = {
        "is_answered": earlier.answered_at is not None,
        "page": page if url_has_allowed_host_and_scheme(page, request.get_host()) else "",
    }
    return HttpResponse(render_to_string("already_sent.html", context), status=HTTPStatus.CONFLICT)
