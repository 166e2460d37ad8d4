"""Numbers as people write them. What one cell leaves open is decided once, from its whole column."""

import math
import re
from decimal import Decimal

from aggregation.errors import InvalidInput
from aggregation.reading.tables.cells import Cell
from aggregation.text import quote
from aggregation.voting.weights import logistic

_TO_ASCII = str.maketrans("−－０１２３４５６７８９．", "--0123456789.")
_MARK_NAMES = {".": "point", ",": "comma"}
_PLAIN = re.compile(r"[+-]?(?:[0-9]{1,40}(?:[.,][0-9]{0,40})?|[.,][0-9]{1,40})(?:[eE][+-]?[0-9]{1,3})?")
_GROUPED = re.compile(
    r"[+-]?[1-9][0-9]{0,2}([.,'’ \u00a0\u202f\u2009])[0-9]{3}(?:\1[0-9]{3}){0,9}(?:(?!\1)([.,])[0-9]{1,40})?"
)
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_CLOCK = re.compile(r"(?:([0-9]{1,4}):(?=[0-5]?[0-9]:))?([0-9]{1,4}):([0-5][0-9](?:[.,][0-9]{1,9})?)")
_SECONDS = re.compile(r"(?<=[0-9]) ?(?:s|secs?|seconds?)$", re.IGNORECASE)
_USUAL = re.compile(r"0\.[0-9]{1,15}").fullmatch
_MOST_LOGIT = 30
_IN_PERCENT = re.compile(r"%|percent|pct|0\s*[-–]\s*100", re.IGNORECASE)


def spelled(text: str) -> tuple[str, str]:
    """The number as Python writes it, and the decimal mark that it shows. A lone mark is taken as decimal."""
    text = text if text.isascii() else text.translate(_TO_ASCII)
    text = text.removeprefix("'")
    if _PLAIN.fullmatch(text):
        return text.replace(",", "."), "," if "," in text else "." if "." in text else ""
    if grouped := _GROUPED.fullmatch(text):
        mark = grouped[2] or {".": ",", ",": "."}.get(grouped[1], "")
        return text.replace(grouped[1], "").replace(",", "."), mark
    raise ValueError(f"should be a number, not {quote(text)}")


def _is_usual(cell: Cell) -> bool:
    """Whether it is written like 0.92, as most fractions are. Longer ones can round up to 1."""
    return type(cell) is str and _USUAL(cell) is not None


def complement(chance: object) -> float:
    # In decimal, so that 0.97 gives exactly the number that 0.03 is.
    return float(1 - Decimal(str(chance)))


def _hundredths(text: str) -> float:
    # In decimal, so that 92.3% is exactly the number that 0.923 is.
    return float(Decimal(spelled(text.strip("% \u00a0\u202f"))[0]).scaleb(-2))


class Fractions:
    """Confidences and probabilities, which may run to 1 or to 100, or be logits. They have no thousands."""

    def __init__(self, header: str, *, are_rivals: bool = False) -> None:
        """Logits that `are_rivals` become probabilities only together, so they are read as they stand."""
        self.header = header
        self.marks: set[str] = set()
        self.in_percent = self.are_logits = False
        self._are_rivals = are_rivals
        self._between = self._ones = self.above = self.below = 0
        self._highest = 0.0
        self._outside: set[float] = set()
        self._first_above: tuple[int, Cell] = (0, "")
        self._first_below: tuple[int, Cell] | None = None

    def see(self, line: int, cell: Cell) -> None:
        if _is_usual(cell):
            self.marks.add(".")
            self._between += float(cell) > 0
            return
        try:
            text, mark = spelled(cell) if isinstance(cell, str) else (cell, "")
        except ValueError:
            return
        self.marks.add(mark)
        value = float(text)
        self._between += 0 < value < 1
        self._ones += value == 1
        if value < 0:
            self.below += 1
            self._first_below = self._first_below or (line, cell)
        if not 0 <= value <= 1 and len(self._outside) < 2:
            self._outside.add(value)
        if 1 < value <= 100:
            self._first_above = self._first_above if self.above else (line, cell)
            self.above += 1
            self._highest = max(self._highest, value)

    @property
    def settled(self) -> str:
        if self.in_percent:
            return "100.0" if self._between else "100"
        return "logit" if self.are_logits else "1"

    def settle(self, scale: str | None, *, carried: str | None = None, is_mended: bool = False) -> None:
        """`carried` is what was `settled` for the file that these rows were rejected from."""
        if not scale and is_mended and self._between and (carried == "100" if carried else self.above):
            # Whoever mends a percentage can as well write a fraction, and early rejects have them all as fractions.
            message = "has fractions such as 0.6 where other values run to 100; write them with %, as in 60%"
            raise InvalidInput.at(self.header, f"{message}, or set the scale option to 100 or 1")
        if scale := scale or carried:
            self.in_percent, self.are_logits = scale.startswith("100"), scale == "logit"
            return
        low = self._between + self._ones
        if self._look_like_logits(low):
            line, cell = self._first_below or self._first_above
            start = f"{quote(cell)} looks like a logit, and not" if line else "is named for logits, and not"
            message = f"{start} a probability; if the column holds logits, set the scale option to logit"
            raise InvalidInput.at(self.header, message, line=line or None)
        if not self.above:
            # A spreadsheet's 92% is 0.92 underneath, whatever its header says.
            self.in_percent = False
        elif _IN_PERCENT.search(self.header):
            self.in_percent = True
        elif not self._between and self.above > max(1, low) and self._highest > 10:
            # Up to 10, it could as well be marks out of 5 or 10.
            self.in_percent = True
        elif self.above >= low:
            line, cell = self._first_above
            message = f"{quote(cell)} is above 1, but the column is not plainly on a scale of 0 to 100"
            advice = "set the scale option to 100 or 1" + (" or logit" if self._highest < _MOST_LOGIT else "")
            raise InvalidInput.at(self.header, f"{message}; {advice}", line=line)

    def _look_like_logits(self, low: int) -> bool:
        """One value that keeps coming back, such as -1, marks failures instead."""
        if "logit" in self.header.casefold():
            return True
        are_many = len(self._outside) > 1 and 3 * (self.above + self.below) >= low
        return self.below > 0 and are_many and self._highest < _MOST_LOGIT

    def read(self, cell: Cell) -> float:
        if _is_usual(cell) and not (self.are_logits or self.in_percent):
            return float(cell)
        text = cell if isinstance(cell, str) else repr(cell)
        if self.are_logits:
            if not math.isfinite(logit := float(spelled(text)[0])):
                raise ValueError(f"should be a finite number, not {quote(cell)}")
            return logit if self._are_rivals else logistic(logit)
        value = _hundredths(text) if self.in_percent or "%" in text else float(spelled(text)[0])
        if 0 <= value <= 1:
            return value
        if self.in_percent or "%" in text:
            raise ValueError(f"should be from 0 to 100, not {quote(cell)}")
        advice = "; write a percentage with %, or set the scale option to 100" if 1 < value <= 100 else ""
        advice = "; if the column holds logits, set the scale option to logit" if value < 0 else advice
        raise ValueError(f"should be from 0 to 1, not {quote(cell)}{advice}")


class Amounts:
    """Numbers of any size, where 1,234 may be a thousand and more or a little over one."""

    def __init__(self, header: str, *, whole: bool = False) -> None:
        self.header = header
        self.marks: set[str] = set()
        self._whole = whole
        self._doubts: dict[str, tuple[int, str]] = {}
        self._has_thousands = False
        self._decimal = "."

    def see(self, line: int, cell: Cell) -> None:
        if not isinstance(cell, str) or cell.isdigit():
            return
        if _EITHER.fullmatch(cell := cell.replace("−", "-").removeprefix("'")):
            self._doubts.setdefault(cell[-4], (line, cell))
            self._has_thousands |= self._whole and not cell.endswith("000")
            return
        try:
            self.marks.add(spelled(cell)[1])
        except ValueError:
            return

    @property
    def settled(self) -> str:
        return _MARK_NAMES[self._decimal] if self._doubts else ""

    def settle(self, decimal: str | None, elsewhere: set[str], usual: str | None) -> None:
        """`elsewhere` has the marks that the whole table shows, and `usual` is the one that its format suggests."""
        if decimal:
            self._decimal = "," if decimal == "comma" else "."
        elif self._doubts:
            self._decimal = self._likely_mark(elsewhere - {""}, usual)

    def _likely_mark(self, elsewhere: set[str], usual: str | None) -> str:
        mark, (line, cell) = next(iter(self._doubts.items()))
        other = "." if mark == "," else ","
        own = self.marks - {""}
        if len(own) == 1:
            return own.pop()
        if not own and len(self._doubts) == 1:
            if self._has_thousands or (self._whole and elsewhere == {other}):
                return other
            if elsewhere == {mark} or (not elsewhere and mark == usual):
                return mark
        readings = f"{cell.replace(mark, '.')} or {cell.replace(mark, '')}"
        advice = f"set the decimal option to {_MARK_NAMES[mark]} or {_MARK_NAMES[other]}"
        raise InvalidInput.at(self.header, f"{quote(cell)} could be {readings}; {advice}", line=line)

    def read(self, cell: Cell) -> float:
        value = self._value(cell) if isinstance(cell, str) else cell
        if not self._whole:
            return float(value)
        if isinstance(value, float) and not value.is_integer():
            raise ValueError(f"should be a whole number, not {quote(cell)}")
        return int(value)

    def _value(self, text: str) -> float:
        if text.isdecimal() and len(text) < 20:
            return int(text)
        if text.endswith("%"):
            return _hundredths(text)
        if _EITHER.fullmatch(text := text.replace("−", "-").removeprefix("'")) and text[-4] != self._decimal:
            return float(text.replace(text[-4], ""))
        return float(spelled(text)[0])


class Times(Amounts):
    """Seconds, `mm:ss` or `hh:mm:ss`."""

    def see(self, line: int, cell: Cell) -> None:
        super().see(line, _SECONDS.sub("", cell) if isinstance(cell, str) else cell)

    def read(self, cell: Cell) -> float:
        if not isinstance(cell, str):
            return cell
        if clock := _CLOCK.fullmatch(cell):
            minutes = int(clock[1] or 0) * 60 + int(clock[2])
            return float(minutes * 60 + Decimal(clock[3].replace(",", ".")))
        try:
            return super().read(_SECONDS.sub("", cell))
        except ValueError:
            raise ValueError(f"should be seconds or a time like 00:01:05.5, not {quote(cell)}") from None
