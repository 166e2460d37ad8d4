"""A person's inbox, as their home page shows it."""

from dataclasses import dataclass

from django.db.models import Max
from django.http import QueryDict

from verdicts.models import Notice, NoticeKind, User
from verdicts.usecases.review.inbox import Assigned, assignments_of, notices_of
from verdicts.web.paging import Paged, page_of
from verdicts.web.wording import verdict_text

_PAGE_SIZE = 8


@dataclass(frozen=True)
class Inbox:
    assigned: list[Assigned]
    page: Paged
    # Each notice of the page, with what its author did.
    notices: list[tuple[Notice, str]]
    # Clearing all leaves whatever has come since the page was drawn.
    newest: int | None


def inbox_of(user: User, query: QueryDict) -> Inbox | None:
    notices, assigned = notices_of(user), assignments_of(user)
    page = page_of(query, "inbox", notices, _PAGE_SIZE)
    if not (page.total or assigned):
        return None
    told = [(notice, _what_they_did(notice)) for notice in page.items]
    return Inbox(assigned, page, told, notices.aggregate(newest=Max("pk"))["newest"])


def _what_they_did(notice: Notice) -> str:
    if notice.kind == NoticeKind.MENTIONED or notice.review is None:
        return "mentioned you in"
    verdict = notice.review.rating or verdict_text(notice.review.verdict, notice.case.project.kind)
    return f"reversed your decision and chose “{verdict}” in"
