"""A workbook's numbers as the person who typed them sees them."""

import re
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import partial

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from aggregation.reading.tables.cells import Cell

_LITERALS = re.compile(r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]')


def shown_as(number_format: str, epoch: datetime) -> Callable[[str], Cell]:
    """Reads a stored number under this format. Digits that the format hides are kept."""
    code = _LITERALS.sub("", number_format[:255].lower().split(";")[0])
    if is_date_format(code):
        if re.search("[dy]|mmm", code):
            return partial(_date, epoch=epoch)
        return _clock if "s" in code else _short_clock
    if "%" in code:
        return _percentage
    if '"%"' in number_format or "\\%" in number_format:
        return lambda text: f"{_plain(text)}%"
    if re.fullmatch("00+", code):
        return lambda text: cell.zfill(len(code)) if isinstance(cell := number(text), str) else cell
    return number


def number(text: str) -> Cell:
    if text.isdigit():
        return text
    value = float(text)
    return str(int(value)) if value.is_integer() and abs(value) < 1e15 else value


def _plain(text: str, power: int = 0) -> str:
    return format(Decimal(repr(float(text))).scaleb(power).normalize(), "f")


def _percentage(text: str) -> str:
    return f"{_plain(text, 2)}%"


def _date(text: str, epoch: datetime) -> Cell:
    try:
        return str(from_excel(float(text), epoch)).removesuffix(" 00:00:00")
    except (OverflowError, ValueError):
        return number(text)


def _clock(text: str) -> str:
    minutes, thousandths = divmod(round(float(text) * 86_400_000), 60_000)
    seconds = f"{thousandths / 1000:06.3f}".rstrip("0").removesuffix(".")
    return f"{minutes // 60}:{minutes % 60:02}:{seconds}"


def _short_clock(text: str) -> str:
    # Excel takes a typed 1:05 for an hour and five minutes. It is read as it shows, as it would be from CSV.
    return _clock(text).removesuffix(":00")
