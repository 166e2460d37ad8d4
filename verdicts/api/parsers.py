from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from rest_framework.exceptions import APIException
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_FILE_BYTES, MAX_REQUEST_BYTES
from aggregation.reading.json_text import decode_json
from verdicts.usecases.store.media import TOO_LARGE

# Room for the boundaries and fields around a multipart body's files.
_FORM_BYTES = 2**16


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class JSONParser(BaseParser):
    """DRF's own parser has no size limit, and answers deep nesting with a 500."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(MAX_REQUEST_BYTES + 1)
        if len(body) > MAX_REQUEST_BYTES:
            raise TooLarge(
                f"The request is too large: the limit is {MAX_REQUEST_BYTES // 2**20} MiB. Send fewer cases."
            )
        return decode_json(body)


class Negotiation(DefaultContentNegotiation):
    """Each route has one format, so it answers in that one whatever the client says it accepts."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def is_form(request: Request) -> bool:
    return request.content_type.lower().startswith("multipart/")


def upload_size(request: Request) -> int:
    """That of the body, which is refused before any of it is read if it cannot be a file within the limit."""
    if request.stream is None:
        raise InvalidInput.at("file", "is required: send it as the body, with a Content-Length")
    if (size := int(request.META["CONTENT_LENGTH"])) > MAX_FILE_BYTES + _FORM_BYTES * is_form(request):
        raise TooLarge(f"The file {TOO_LARGE}.")
    return size


def form_file(request: Request) -> "UploadedFile[Any]":
    if "file" not in request.FILES:
        raise InvalidInput.at("file", "is required: send the file in a part of this name")
    return request.FILES.getlist("file")[-1]
