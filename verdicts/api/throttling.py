from django.conf import settings
from limits import RateLimitItemPerMinute
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from verdicts.usecases.operating.rates import spend


class KeyThrottle(BaseThrottle):
    """Each key has a limit of its own, so that one runaway pipeline cannot use up another's."""

    seconds = 0

    def allow_request(self, request: Request, view: object) -> bool:
        if settings.API_CALLS_A_MINUTE and request.user.is_authenticated:
            self.seconds = spend(RateLimitItemPerMinute(settings.API_CALLS_A_MINUTE), request.user.username)
        return not self.seconds

    def wait(self) -> float:
        return self.seconds
