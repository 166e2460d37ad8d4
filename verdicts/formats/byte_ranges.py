"""Sending a stored file over HTTP, whole or in part (RFC 9110, section 14), so that a player can seek."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

_CHUNK_BYTES = 2**18
# A header that is malformed, or asks for several ranges, may be ignored.
_ONE_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)


def send_file(request: HttpRequest, path: Path, *, content_type: str, name: str) -> HttpResponseBase:
    """For a file that never changes, so that its name on disk can be its ETag."""
    if not path.is_file():
        raise Http404("The file is no longer in the desk's data folder.")
    etag = f'"{path.name}"'
    response = get_conditional_response(request, etag) or _content(request, path, etag, content_type)
    printable = "".join(filter(str.isprintable, name))
    response["Content-Disposition"] = content_disposition_header(False, printable) or "inline"
    response["ETag"] = etag
    response["Accept-Ranges"] = "bytes"
    # The browser keeps a copy but asks before each use, so that someone who has left the project is refused.
    response["Cache-Control"] = "private, no-cache"
    response["X-Content-Type-Options"] = "nosniff"
    response["Cross-Origin-Resource-Policy"] = "same-origin"
    return response


def _content(request: HttpRequest, path: Path, etag: str, content_type: str) -> HttpResponseBase:
    size = path.stat().st_size
    is_same_file = request.headers.get("If-Range", etag) == etag
    asked = _asked_span(request.headers.get("Range", ""), size) if is_same_file else None
    if asked is not None and not asked:
        status = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        return HttpResponse(status=status, headers={"Content-Range": f"bytes */{size}"})
    span = asked or range(size)
    body = () if request.method == "HEAD" else _chunks(path, span)
    response = StreamingHttpResponse(body, content_type=content_type, headers={"Content-Length": len(span)})
    if asked:
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {span.start}-{span[-1]}/{size}"
    return response


def _asked_span(header: str, size: int) -> range | None:
    """Empty if it lies past the end, and None if the header is to be ignored."""
    first, last = found.groups() if (found := _ONE_RANGE.fullmatch(header)) else ("", "")
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if not last:
        return range(int(first), size)
    return range(size)[int(first) : int(last) + 1] if int(first) <= int(last) else None


def _chunks(path: Path, span: range) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(span.start)
        while chunk := file.read(min(span.stop - file.tell(), _CHUNK_BYTES)):
            yield chunk
