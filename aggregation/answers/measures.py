"""Noticing that candidates give one number in units that cannot all be meant, such as hours and minutes."""

import re
from collections import defaultdict
from collections.abc import Iterable

# By what they measure. A unit's first name is the one that is shown.
_UNITS = {
    "time": "seconds secs sec, minutes mins min, hours hrs hr, days, weeks, months, years yrs",
    "length": "millimetres millimeters mm, centimetres centimeters cm, metres meters m, "
    "kilometres kilometers km, inches inch, feet foot ft, yards yd, miles mi",
    "mass": "milligrams mg, grams g, kilograms kg, ounces oz, lbs lb, tonnes tons",
    "volume": "millilitres milliliters ml, litres liters, gallons, quarts, pints, cups",
    "money": "cents ¢, dollars $ usd, euros € eur, £ gbp, yen ¥ jpy, rupees ₹ inr",
    "temperature": "celsius °c, fahrenheit °f, kelvin",
}
_NAMES = {
    spelling: (measure, unit.split()[0])
    for measure, units in _UNITS.items()
    for unit in units.split(", ")
    for name in unit.split()
    for spelling in (name, name.removesuffix("s"))
}
# A dollar sign that another follows opens LaTeX.
_QUANTITY = re.compile(
    r"""
    (?: (?P<before> [€£¥₹] | \\\$ | \$ (?! [^$]* \$ ) ) \ ? )?
    \d [\d,./]*+ [ }$*]*+ (?: \\(?:text|mathrm) \{ \ ? )? (?: degrees?\  )? (?P<after> °?[a-z]++ | [¢€£$] )?
    """,
    re.VERBOSE,
)
_REACH = 24


def unit_at(text: str, span: tuple[int, int]) -> tuple[str, str] | None:
    """What the first number of an answer measures, and its unit, if that is a common one."""
    start, end = span
    near = text[max(start - 1, 0) : min(end, start + _REACH) + _REACH].casefold()
    found = _QUANTITY.search(near)
    if found is None:
        return None
    return _NAMES.get(found["after"] or "") or _NAMES.get((found["before"] or "")[-1:])


def clashing(units: Iterable[tuple[str, str] | None]) -> list[str]:
    """The different units of one measure among these, if there are any."""
    by_measure: dict[str, set[str]] = defaultdict(set)
    for measure, unit in filter(None, units):
        by_measure[measure].add(unit)
    return min((sorted(names) for names in by_measure.values() if len(names) > 1), default=[])
