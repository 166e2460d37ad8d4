"""A worker holds a row by moving the time at which it is due into the future. If it dies, the row falls due again."""

from datetime import datetime, timedelta
from typing import Any

from django.db import models, transaction
from django.utils import timezone

# Longer than a webhook's attempt can take, and than the pause between two heartbeats.
LEASE = timedelta(seconds=30)


def held(row: models.Model, field: str) -> "models.QuerySet[Any]":
    """The row, unless it is gone or another worker has moved that time since it was read."""
    return type(row)._base_manager.filter(pk=row.pk, **{field: getattr(row, field)})


@transaction.atomic
def take_lease(row: models.Model, field: str, length: timedelta = LEASE, **changes: object) -> bool:
    """False if another worker was first. In a transaction, so that waiting for SQLite's lock uses none of it."""
    until: datetime = timezone.now() + length
    if is_ours := bool(held(row, field).update(**{field: until}, **changes)):
        setattr(row, field, until)
    return is_ours
