"""Sending a stored file over HTTP, whole or in part (RFC 9110, section 14), so that a player can seek."""

from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from werkzeug.http import parse_range_header

_CHUNK_BYTES = 2**18


class _Part:
    """Part of an open file. The response closes it, whether or not it was read."""

    def __init__(self, file: BinaryIO, span: range) -> None:
        file.seek(span.start)
        self._file, self._left, self.close = file, len(span), file.close

    def __iter__(self) -> "_Part":
        return self

    def __next__(self) -> bytes:
        if not (chunk := self._file.read(min(self._left, _CHUNK_BYTES))):
            raise StopIteration
        self._left -= len(chunk)
        return chunk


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
    asked = _asked_span(request.headers.get("Range"), size) if is_same_file else None
    if asked is not None and not asked:
        status = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        return HttpResponse(status=status, headers={"Content-Range": f"bytes */{size}"})
    span = asked or range(size)
    body = () if request.method == "HEAD" else _Part(path.open("rb"), span)
    response = StreamingHttpResponse(body, content_type=content_type, headers={"Content-Length": len(span)})
    if asked:
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {span.start}-{span[-1]}/{size}"
    return response


def _asked_span(header: str | None, size: int) -> range | None:
    """Empty if it lies past the end. None for a header that may be ignored: malformed, or of several ranges."""
    parsed = parse_range_header(header)
    if parsed is None or parsed.units != "bytes" or len(parsed.ranges) != 1:
        return None
    start, stop = parsed.ranges[0]
    return range(size)[start:stop]
