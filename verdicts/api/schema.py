"""What drf-spectacular needs to be told for the OpenAPI schema to be true."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiResponse, extend_schema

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
BYTES = {"type": "string", "format": "binary"}
_Method = TypeVar("_Method", bound=Callable[..., Any])


def operation(
    name: str,
    answers: dict[Any, Any],
    *,
    body: Any = None,
    query: Sequence[Any] = (),
    refusals: Sequence[int] = (),
    in_a_project: bool = True,
    about: str | None = None,
) -> Callable[[_Method], _Method]:
    """`refusals` are those that do not follow from the rest. `body` is JSON, or else given by media type."""
    statuses = {401, 429, 503, *refusals}
    statuses |= {403, 404} if in_a_project else set()
    statuses |= {400} if body or query else set()
    statuses |= {413, 415} if body and not isinstance(body, dict) else set()
    responses = answers | {
        each: OpenApiResponse(ErrorSerializer, _MEANINGS[each]) for each in sorted(statuses)
    }
    return extend_schema(name, query, request=body, responses=responses, description=about)


def form_with_a_file(**others: dict[str, str]) -> dict[str, Any]:
    form = {"type": "object", "properties": {"file": BYTES, **others}, "required": ["file"]}
    return {"multipart/form-data": form}


class PydanticShape(PydanticExtension):  # type: ignore[no-untyped-call]
    """Describes what a model accepts. The library's own extension describes what it would write."""

    priority = 1

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        schema: dict[str, Any] = self.target.model_json_schema(ref_template="#/components/schemas/{model}")
        for name, part in schema.pop("$defs", {}).items():
            component = ResolvedComponent(name=name, type=ResolvedComponent.SCHEMA, object=name, schema=part)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return schema
