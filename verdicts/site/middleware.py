"""What every request passes through, whether it is for a page or the API."""

import logging
import time
from collections.abc import Callable
from typing import TypeAlias

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

Handler: TypeAlias = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger("verdicts.requests")


def public_address(handle: Handler) -> Handler:
    """Takes every request as one for PUBLIC_URL, so that it matters not which headers a proxy passes on."""
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    scheme, _, host = settings.PUBLIC_URL.partition("://")

    def readdress(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        # Someone who goes round the proxy, as through an SSH tunnel, is still posting from the desk's own page.
        if meta.get("HTTP_ORIGIN") == f"http://{meta.get('HTTP_HOST')}":
            meta["HTTP_ORIGIN"] = settings.PUBLIC_URL
        meta["HTTP_HOST"] = host
        # A proxy that says the browser came without TLS has it sent to the secure address.
        meta["wsgi.url_scheme"] = "http" if meta.get("HTTP_X_FORWARDED_PROTO") == "http" else scheme
        return handle(request)

    return readdress


def no_body_for_head(handle: Handler) -> Handler:
    """Django leaves this to the server. Waitress would send the body, and gunicorn write a whole export for nobody."""

    def empty(request: HttpRequest) -> HttpResponseBase:
        response = handle(request)
        if request.method == "HEAD":
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = ()
            elif isinstance(response, HttpResponse):
                response.setdefault("Content-Length", str(len(response.content)))
                response.content = b""
        return response

    return empty


def request_log(handle: Handler) -> Handler:
    """Logs the route and not the address, which can hold an invitation's token or a sign-in's code."""
    if not logger.isEnabledFor(logging.INFO):
        raise MiddlewareNotUsed

    def log(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = handle(request)
        match = request.resolver_match
        if match and match.url_name not in ("healthz", "readyz"):
            fields = {
                "method": request.method,
                "route": match.url_name,
                "project": match.kwargs.get("slug"),
                "status": response.status_code,
                "ms": round((time.perf_counter() - started) * 1000, 1),
            }
            logger.info("%(method)s %(route)s %(status)s in %(ms)s ms", fields, extra=fields)
        return response

    return log
