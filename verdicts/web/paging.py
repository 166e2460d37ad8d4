"""Paging. One page may hold several lists, so each has a query parameter of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import QueryDict


@dataclass(frozen=True)
class Paged:
    parameter: str
    items: list[Any]
    place: Page[Any]

    @property
    def total(self) -> int:
        return self.place.paginator.count

    @property
    def numbers(self) -> list[int | str]:
        return list(self.place.paginator.get_elided_page_range(self.place.number, on_each_side=1, on_ends=1))


def page_of(
    query: QueryDict,
    parameter: str,
    items: Sequence[Any] | QuerySet[Any],
    size: int,
    default: int = 1,
    *,
    total: int | None = None,
) -> Paged:
    """A page number that is out of range, or no number at all, gives the nearest page that exists."""
    paginator = Paginator(items, size)
    if total is not None:
        paginator.count = total
    place = paginator.get_page(query.get(parameter, default))
    return Paged(parameter, list(place), place)
