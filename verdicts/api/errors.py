"""Every error of the API has one shape: `{"code", "detail", "errors": [{"path", "message", "case"}]}`."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from aggregation.errors import InvalidInput, Problem
from aggregation.text import clean_text
from verdicts.http import OUTAGE_HEADERS, is_outage
from verdicts.usecases.errors import Conflict

logger = logging.getLogger(__name__)


class ProblemSerializer(serializers.Serializer[Problem]):
    path = serializers.CharField(
        help_text="The bad field, as in `[3].evidence[0].confidence`. Empty for the whole."
    )
    message = serializers.CharField()
    case = serializers.CharField(allow_null=True, help_text="The id of the case that it is in.")
    line = serializers.IntegerField(allow_null=True)


class ErrorSerializer(serializers.Serializer[dict[str, Any]]):
    code = serializers.CharField()
    detail = serializers.CharField()
    errors = ProblemSerializer(many=True, help_text="At most 100.")  # type: ignore[assignment]


def handle(error: Exception, context: dict[str, Any]) -> Response:
    match error:
        case Conflict():
            return _of_problems(409, "conflict", error.problems)
        case InvalidInput():
            return _of_problems(400, "invalid", error.problems)
        case exceptions.ValidationError():
            return _of_problems(400, "invalid", list(_problems(error.detail)))
        case SuspiciousOperation():
            return Response(_body("invalid", str(error)), 400)
        case Http404():
            return Response(_body("not_found", str(error)), 404)
        case PermissionDenied():
            return Response(_body("permission_denied", str(error)), 403)
        case exceptions.UnsupportedMediaType():
            return Response(_body(error.default_code, f"{error} Send 'Content-Type: application/json'."), 415)
        case exceptions.APIException() if response := exception_handler(error, context):
            response.data = _body(error.default_code, str(error))
            return response
    if is_outage(error):
        logger.error("%s failed: %s", context["request"].path, error)
        detail = "The database is unavailable, or a disk is full. Sending the request again is safe."
        return Response(_body("unavailable", detail), 503, headers=OUTAGE_HEADERS)
    logger.error("%s failed.", context["request"].path, exc_info=error)
    return Response(_body("server_error", "The server failed. Its log has the cause."), 500)


@login_not_required
@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    # A redirect to the route with its slash would drop the body of a POST.
    lacks_slash = resolve(f"{request.path_info}/").func is not unknown_route
    advice = "Add a slash at the end." if lacks_slash else "The routes are listed at /api/docs/."
    return JsonResponse(_body("not_found", f"There is no such route. {advice}"), status=404)


def _of_problems(status: int, code: str, problems: Sequence[Problem]) -> Response:
    more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
    return Response(_body(code, f"{problems[0]}{more}", problems), status)


def _body(code: str, detail: str, problems: Sequence[Problem] = ()) -> dict[str, Any]:
    return ErrorSerializer({"code": code, "detail": clean_text(detail), "errors": problems}).data


def _problems(detail: object) -> Iterator[Problem]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from (each.under("" if name == "non_field_errors" else name) for each in _problems(inner))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner)
    else:
        yield Problem("", clean_text(str(detail)))
