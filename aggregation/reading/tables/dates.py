"""Dates as people write them. Whether the day or the month comes first is decided from the whole column."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from aggregation.errors import InvalidInput
from aggregation.reading.tables.cells import Cell
from aggregation.text import quote

ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_NUMERIC = re.compile(r"([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])(.{0,40})")
_UNMISTAKABLE = re.compile(
    r"[0-9]{4}[./-]|.*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE
)
_TIMESTAMP = re.compile(r"([0-9]{9,10}(?:\.[0-9]+)?)|[0-9]{12,13}")
# dateutil reads GMT+3 as POSIX does, three hours behind.
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-])")
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


class Dates:
    def __init__(self, header: str) -> None:
        self.header = header
        self.order: str | None = None
        # An order, to the first cell that rules it out.
        self._ruled_out: dict[str, tuple[int, str]] = {}
        self._doubt: tuple[int, str] | None = None
        self._is_numeric = False

    def see(self, line: int, cell: Cell) -> None:
        if not isinstance(cell, str) or not (found := _NUMERIC.fullmatch(cell)):
            return
        # Only with hyphens is a two-digit year at all usual in front.
        orders = ("dmy", "mdy", "ymd") if found[2] == "-" and len(found[1]) == 2 else ("dmy", "mdy")
        days = {order: day for order in orders if (day := _day(found, order))}
        if days:
            self._is_numeric = True
            for order in ORDER_NAMES.keys() - days.keys():
                self._ruled_out.setdefault(order, (line, cell))
            if self._doubt is None and len(set(days.values())) > 1:
                self._doubt = line, cell

    @property
    def settled(self) -> str:
        return self.order or ""

    def settle(self, order: str | None) -> None:
        if not self._is_numeric:
            return
        left = [order] if order else [order for order in ORDER_NAMES if order not in self._ruled_out]
        if not left:
            (line, cell), (other_line, other) = sorted((self._ruled_out["dmy"], self._ruled_out["mdy"]))
            message = f"{quote(cell)} and {quote(other)} on line {other_line} are in different orders"
            raise InvalidInput.at(
                self.header, f"{message}; set the date-order option to dmy or mdy", line=line
            )
        if len(left) > 1 and self._doubt:
            line, cell = self._doubt
            choices = " or ".join(f"{order} ({ORDER_NAMES[order]})" for order in left)
            message = f"{quote(cell)} could be more than one day, and no other date settles it"
            raise InvalidInput.at(
                self.header, f"{message}; set the date-order option to {choices}", line=line
            )
        self.order = left[0]

    def read(self, cell: Cell) -> str:
        try:
            return self._moment(str(cell)).astimezone(UTC).isoformat()
        except (ValueError, ArithmeticError):
            order = f", or one with the {ORDER_NAMES[self.order]}" if self.order else ""
            raise ValueError(
                f"should be a date like 2026-03-04 or 2026-03-04T10:30:00Z{order}, not {quote(cell)}"
            ) from None

    def _moment(self, text: str) -> datetime:
        if stamp := _TIMESTAMP.fullmatch(text):
            return datetime.fromtimestamp(float(text) / (1 if stamp[1] else 1000), UTC)
        if found := _NUMERIC.fullmatch(text):
            if (day := _day(found, self.order or "dmy")) is None:
                raise ValueError(text)
            text = f"{day}{found[5]}"
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _in_words(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _day(found: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, (found[1], found[3], found[4]), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) < 4:
        year += 2000 if year < 69 else 1900
    try:
        return date(year, int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None


def _in_words(text: str) -> datetime:
    if len(text) > 80 or not _UNMISTAKABLE.match(text):
        raise ValueError(text)
    from dateutil import parser  # Most files have no date in words.

    text = _ZONE_BEFORE_OFFSET.sub("", text)
    # A part that is missing would be made up from the default, so two defaults must give one date.
    first, second = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
    if first != second:
        raise ValueError(text)
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if name and offset is None:
        # CST and IST each stand for three zones.
        raise ValueError(name)
    return timezone(timedelta(seconds=offset or 0))
