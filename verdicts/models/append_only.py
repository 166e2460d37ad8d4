"""The base of every record that a decision may have to be defended with."""

from typing import Any, NoReturn

from django.db import models


class HistoryIsFinal(TypeError):
    def __init__(self) -> None:
        super().__init__("history is append-only: add a row instead of changing one")


class AppendOnlyQuerySet(models.QuerySet[Any]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise HistoryIsFinal

    def delete(self) -> NoReturn:
        raise HistoryIsFinal


class AppendOnly(models.Model):
    """Rows are added and read. They go only when their case or project is deleted."""

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise HistoryIsFinal
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise HistoryIsFinal
