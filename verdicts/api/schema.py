"""What drf-spectacular needs to be told for the OpenAPI schema to be true."""

from typing import Any

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiResponse

from verdicts.api.errors import ErrorSerializer

_MEANINGS = {
    400: "The input is wrong, or past a limit. Nothing was stored.",
    401: "The API key is missing, unknown or revoked.",
    403: "The key's role does not allow this.",
    404: "There is no such project or case for this key.",
    409: "The request does not fit what is stored. Nothing was stored.",
    413: "The request is too large.",
    415: "The request is not marked as JSON.",
    429: "This key has made too many calls in a minute. `Retry-After` says how long to wait.",
    503: "The database is unavailable, or a disk is full.",
}
IN_A_PROJECT = (403, 404)
WITH_A_BODY = (400, 413, 415)


def errors(*statuses: int) -> dict[int, OpenApiResponse]:
    return {
        status: OpenApiResponse(ErrorSerializer, _MEANINGS[status])
        for status in sorted({401, 429, 503, *statuses})
    }


class PydanticShape(PydanticExtension):  # type: ignore[no-untyped-call]
    """Describes what a model accepts. The library's own extension describes what it would write."""

    priority = 1

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.model_json_schema(ref_template="#/components/schemas/{model}")
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name=name, type=ResolvedComponent.SCHEMA, object=name, schema=part)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return schema
