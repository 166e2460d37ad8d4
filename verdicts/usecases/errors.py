"""The refusals of a use case, beside `aggregation.errors.InvalidInput`."""

from aggregation.errors import InvalidInput

DELETED = "This case has just been deleted."


class Conflict(InvalidInput):
    """The request is well formed, but does not fit what is stored."""
