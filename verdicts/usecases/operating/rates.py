"""Rate limits. They are counted in Redis if there is one, and otherwise, or while it is away, in each process."""

import logging
import time
from collections.abc import Callable
from functools import cache
from math import ceil

from django.conf import settings
from limits import RateLimitItem
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter

_TIMEOUT_SECONDS = 0.25
_QUIET_SECONDS = 10
_quiet_until = 0.0

logger = logging.getLogger(__name__)


def spend(limit: RateLimitItem, *who: str) -> int:
    """Count one use. Gives 0 if it is within the limit, and else the seconds until the next is."""
    return _ask(lambda limiter: limiter.hit(limit, *who), limit, who)


def wait_before(limit: RateLimitItem, *who: str) -> int:
    """As `spend`, but counts nothing."""
    return _ask(lambda limiter: limiter.test(limit, *who), limit, who)


def _ask(allows: Callable[[FixedWindowRateLimiter], bool], limit: RateLimitItem, who: tuple[str, ...]) -> int:
    def wait(limiter: FixedWindowRateLimiter) -> int:
        if allows(limiter):
            return 0
        return max(ceil(limiter.get_window_stats(limit, *who).reset_time - time.time()), 1)

    global _quiet_until
    if settings.REDIS_URL and time.monotonic() >= _quiet_until:
        try:
            return wait(_limiter(settings.REDIS_URL))
        except StorageError as error:
            _quiet_until = time.monotonic() + _QUIET_SECONDS
            logger.warning(
                "Redis does not count rates (%s); this process keeps its own.", error.storage_error
            )
    return wait(_limiter("memory://"))


@cache
def _limiter(address: str) -> FixedWindowRateLimiter:
    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _TIMEOUT_SECONDS)
    return FixedWindowRateLimiter(storage_from_string(address, wrap_exceptions=True, **timeouts))


def forget_all() -> None:
    """Of this process's own counts."""
    _limiter("memory://").storage.reset()


# Made now, before a server has threads: `limits` imports its client in a way that fails if two threads try at once.
if settings.REDIS_URL:
    _limiter(settings.REDIS_URL)
