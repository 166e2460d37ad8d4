"""One attempt: a signed POST to a checked address, within a deadline."""

import asyncio
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from functools import cache

import httpx
import standardwebhooks
from django.utils import timezone

from aggregation.errors import InvalidInput
from aggregation.text import clean_text, shorten
from aggregation.version import VERSION
from verdicts.models import Delivery, Webhook
from verdicts.usecases.webhooks.guard import Target, check_target

DEADLINE_SECONDS = 15.0
REPLY_BYTES = 1024
_CONNECT_SECONDS = 5
_LONGEST_RETRY_AFTER = timedelta(days=1)

_tls = cache(httpx.create_ssl_context)


@dataclass
class Attempt:
    """It is filled in as the exchange goes on, so a status counts even if the rest of the reply never comes."""

    at: datetime
    seconds: float = 0
    status_code: int | None = None
    reply: bytes = b""
    error: str = ""
    retry_after: timedelta = timedelta()

    @property
    def succeeded(self) -> bool:
        return self.status_code is not None and httpx.codes.is_success(self.status_code)


def post(webhook: Webhook, delivery: Delivery) -> Attempt:
    attempt, start = Attempt(timezone.now()), time.monotonic()
    headers = _headers(webhook, delivery, attempt.at)
    try:
        exchange = _exchange(check_target(webhook.url), headers, delivery.body.encode(), attempt)
        # A socket's time-out starts again with every byte. Only cancelling bounds a reply that trickles.
        asyncio.run(asyncio.wait_for(exchange, start + DEADLINE_SECONDS - time.monotonic()))
    except InvalidInput as error:
        attempt.error = f"Not sent: {error.problems[0].message}."
    except TimeoutError:
        attempt.error = f"The reply took more than {DEADLINE_SECONDS:g} seconds."
    except (httpx.HTTPError, OSError) as error:
        attempt.error = shorten(
            clean_text(f"The connection failed: {str(error) or type(error).__name__}"), 300
        )
    attempt.seconds = time.monotonic() - start
    return attempt


def _headers(webhook: Webhook, delivery: Delivery, at: datetime) -> dict[str, str]:
    secrets = [webhook.secret, *([webhook.old_secret] if webhook.signs_with_old_secret else [])]
    return {
        "Content-Type": "application/json",
        "User-Agent": f"verdict-desk/{VERSION}",
        "Accept-Encoding": "identity",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(at.timestamp())),
        "webhook-signature": " ".join(
            standardwebhooks.Webhook(secret).sign(delivery.message_id, at, delivery.body)
            for secret in secrets
        ),
    }


async def _exchange(target: Target, headers: dict[str, str], body: bytes, attempt: Attempt) -> None:
    # A bare transport knows nothing of redirects, cookies, .netrc or the environment's proxies.
    async with (
        httpx.AsyncHTTPTransport(verify=_tls()) as transport,
        aclosing(await _send(transport, target, headers, body)) as response,
    ):
        attempt.status_code = response.status_code
        attempt.retry_after = _retry_after(response.headers.get("Retry-After", ""))
        if response.has_redirect_location:
            attempt.error = "Redirects are not followed."
        async for chunk in response.aiter_raw():
            attempt.reply = (attempt.reply + chunk)[:REPLY_BYTES]
            if len(attempt.reply) == REPLY_BYTES:
                break


async def _send(
    transport: httpx.AsyncHTTPTransport, target: Target, headers: dict[str, str], body: bytes
) -> httpx.Response:
    """Connects to the addresses that were checked, while the request and TLS still use the host's name."""
    *others, last = (
        httpx.Request(
            "POST",
            target.url.copy_with(host=address),
            headers={"Host": target.url.netloc.decode(), **headers},
            content=body,
            extensions={
                "sni_hostname": target.url.raw_host.decode(),
                "timeout": {"connect": _CONNECT_SECONDS},
            },
        )
        for address in target.addresses
    )
    for request in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await transport.handle_async_request(request)
    return await transport.handle_async_request(last)


def _retry_after(header: str) -> timedelta:
    """The header holds seconds or a date. Anything else asks for no wait."""
    try:
        seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(header)) else int(header)
    except (ValueError, OverflowError):
        return timedelta()
    return timedelta(seconds=min(max(seconds, 0), _LONGEST_RETRY_AFTER.total_seconds()))
