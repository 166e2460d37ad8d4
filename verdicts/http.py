"""What the pages and the API both need in order to answer a request."""

from collections.abc import Iterator

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from verdicts.models import Case, Project, User
from verdicts.site.storage import LACK_OF_ROOM
from verdicts.usecases.exporting import FORMATS, Format, export_cases
from verdicts.usecases.team.figures import team_figures
from verdicts.usecases.team.sheet import team_sheet

OUTAGE_HEADERS = {"Retry-After": "5"}


def is_outage(error: Exception) -> bool:
    """Whether the database is away or a disk is full, so that the same request may work later."""
    if isinstance(error, OSError):
        return error.errno in LACK_OF_ROOM
    return isinstance(error, OperationalError | InterfaceError)


def origin(request: HttpRequest | None = None) -> str:
    """Where clients reach the desk. Behind a proxy, the request itself may not tell."""
    return settings.PUBLIC_URL or (
        request.build_absolute_uri("/").rstrip("/") if request else "http://127.0.0.1:8000"
    )


def case_pages(project: Project, request: HttpRequest | None = None) -> str:
    """The address that a case's number follows."""
    return origin(request) + reverse("case-list", args=[project.slug])


def export_response(
    request: HttpRequest, project: Project, cases: QuerySet[Case], format: str, by: User
) -> StreamingHttpResponse:
    chunks = export_cases(
        project=project, cases=cases, format=format, pages=case_pages(project, request), by=by
    )
    return download_response(chunks, f"{project.slug}-{timezone.now():%Y-%m-%d}", FORMATS[format])


def team_response(project: Project, *, weeks: int, format: str) -> StreamingHttpResponse:
    chunks = team_sheet(team_figures(project=project, weeks=weeks), format)
    return download_response(chunks, f"{project.slug}-team-{timezone.now():%Y-%m-%d}", FORMATS[format])


def download_response(chunks: Iterator[bytes], name: str, format: Format) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.{format.suffix}")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return StreamingHttpResponse(chunks, content_type=format.content_type, headers=headers)
