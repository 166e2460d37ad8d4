"""What a load balancer and Prometheus ask."""

import logging
from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from rest_framework.request import Request

from verdicts.api.base import DeskView
from verdicts.site.storage import is_disk_full, require_current_tables
from verdicts.usecases.operating.health import stalled_queue
from verdicts.usecases.operating.metrics import DeskCollector
from verdicts.usecases.people.access import require_administrator

logger = logging.getLogger(__name__)

# Reading the migrations is slow, and once they are applied they stay so. A failure is not cached.
_require_current_tables = cache(require_current_tables)


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """The process answers. It asks nothing of the database, since a restart would not mend that."""
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    """Cases can be accepted. That takes the database, but neither Redis nor a worker."""
    if connection.vendor == "sqlite" and is_disk_full():
        return _not_ready("The disk of the data folder is full.")
    try:
        _require_current_tables()
        return JsonResponse({"status": "ok", "stalled": stalled_queue()})
    except (DatabaseError, InterfaceError, ImproperlyConfigured) as error:
        logger.warning("Not ready: %s", error)
        return _not_ready("The database is away or not migrated.")


def _not_ready(detail: str) -> JsonResponse:
    return JsonResponse({"status": "unavailable", "detail": detail}, status=503)


class MetricsView(DeskView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        require_administrator(self.user)
        return HttpResponse(generate_latest(DeskCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
