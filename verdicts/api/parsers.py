from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import APIException
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from aggregation.limits import MAX_REQUEST_BYTES
from verdicts.formats.json_text import decode_json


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
