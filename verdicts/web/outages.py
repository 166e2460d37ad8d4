"""A page for when the database is away or the disk is full."""

import logging

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from verdicts.http import OUTAGE_HEADERS, is_outage

logger = logging.getLogger(__name__)


class OutageMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        """Reading the session is a page's first query, and Django does not pass its failure to `process_exception`."""
        try:
            if getattr(view, "login_required", True):
                bool(request.user.is_authenticated)
        except Exception as error:
            if response := self.process_exception(request, error):
                return response
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_outage(error):
            return None
        logger.error("%s failed: %s", request.path, error)
        return HttpResponse(render_to_string("503.html"), status=503, headers=OUTAGE_HEADERS)
