"""Reading an answer as one exact number."""

import re
from fractions import Fraction

from aggregation.answers.units import only_describes

MAX_DIGITS = 100
MAX_EXPONENT = 100

_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
SCALE_WORDS = "|".join(_SCALES)

# Words that turn the sign. They stay beside the number, since "how big is the loss?" is not answered by -5.
_FALL = r"(?P<fall> (?a: loss | decrease | decline | drop | reduction | deficit ) )"
FALL_BEFORE = rf"\b {_FALL} \ of\ "
_FALL_AFTER = (
    rf"(?: \ (?: dollars? | euros? | pounds? | points? | in | net ) ){{0,2}} \ \(? {_FALL} (?![\w-]) \)?"
)
FALL_AFTER = re.compile(_FALL_AFTER, re.VERBOSE | re.IGNORECASE)
_PERCENT_SIGN = re.compile(r" ?%(?=(?: [a-z]++)?$)")

# Commas separate thousands only in groups of three. Anything else is a list.
# Spaces do so too, except in a run such as "100 200 300".
SPACED_THOUSANDS = r"""
    (?! [1-9]\d\d (?: \ [1-9]\d\d ){2} (?!\ 0) ) [1-9]\d{0,2} (?: [ '’\u00a0\u2009\u202f] \d{3} ){1,8}+
    (?! [\d/] | \ \d )
"""
_DECIMAL = (
    rf"(?: (?: [1-9]\d{{0,2}} (?:,\d{{3}})++ (?!\d) | {SPACED_THOUSANDS} | \d++ ) (?:\.\d++)? | \.\d++ )"
)
_CURRENCY = r"(?: (?: (?:US)?\$ | [€£¥₹₩₽] | USD | EUR | GBP | Rs\.? ) \ ? )"
_NUMBER = re.compile(
    rf"""
    (?: (?:a\ )? (?:net\ )? {FALL_BEFORE} )?
    (?: (?: about | approximately | approx\.? | around | roughly | exactly | [≈~=] ) \ ? )?
    {_CURRENCY}? (?: (?P<sign>[-+]) \ ? )? {_CURRENCY}?
    (?:
        (?: (?P<whole>\d++) (?: \ (?:and\ )? | (?=\\) ) )?        # the 1 of 1 1/2
        (?: (?P<top>{_DECIMAL}) \ ?/\ ? (?P<bottom>-?{_DECIMAL})
          | \\frac \{{ \ ? (?P<latex_top>-?{_DECIMAL}) \ ? \}} \{{ \ ? (?P<latex_bottom>-?{_DECIMAL}) \ ? \}} )
      | (?P<decimal>{_DECIMAL})
        (?: e (?P<exponent>[-+]?\d++)
          | \ ? [x×*·] \ ? 10 \ ?\^\ ? (?P<power> [-+]?\d++ | \{{[-+]?\d++\}} | \([-+]?\d++\) ) )?
    )
    (?: \ (?P<scale>(?a:{SCALE_WORDS})) \b )?
    (?P<percent> \ ? (?: % | per\ ?cent\b ) )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[^-\d.]")
_SIMPLE = re.compile(r"\$?(0|[1-9][0-9]{0,29}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9})(\.[0-9]{1,30})?")
# A comma inside brackets makes a point or an interval: (1,100) is not 1100.
_BRACKETED = re.compile(r"\( ?([^(),]++)\)|\[ ?([^\[\],]++)\]|\{ ?([^{},]++)\}")


def simple_amount(text: str) -> str | None:
    """A short cut for the commonest answers, such as 18 and $1,200.50, which need no arithmetic."""
    if text.isdigit() and text.isascii() and text[0] != "0":
        return text
    match = _SIMPLE.fullmatch(text)
    if match is None:
        return None
    return match[1].replace(",", "") + (match[2] or "").rstrip("0").rstrip(".")


def read_number(plain: str) -> str | None:
    """The number in plain digits, with its percent sign and any loss. None unless it is just one number."""
    if bracketed := _BRACKETED.fullmatch(plain):
        plain = (bracketed[1] or bracketed[2] or bracketed[3]).strip()
    match = _NUMBER.match(plain)
    if match is None or sum(map(str.isdigit, match[0])) > MAX_DIGITS + _exponent_digits(match):
        return None
    if not only_describes(plain[match.end() :], match["decimal"] or ""):
        return None
    value = _value(match)
    if value is None:
        return None
    fall = (FALL_AFTER.match(plain, match.end()) or match)["fall"]
    return _spelled(value) + ("%" if match["percent"] else "") + (f" {fall.lower()}" if fall else "")


def written_fraction(plain: str) -> str | None:
    """The fraction of a text that `read_number` accepts, in plain text with the same value."""
    match = _NUMBER.match(plain)
    if (
        match is None
        or match["decimal"]
        or match["scale"]
        or match["fall"]
        or FALL_AFTER.match(plain, match.end())
    ):
        return None
    sign, whole = "-" if match["sign"] == "-" else "", f"{match['whole']} " if match["whole"] else ""
    top, bottom = match["top"] or match["latex_top"], match["bottom"] or match["latex_bottom"]
    if sign and top.startswith("-"):
        return None
    return f"{sign}{whole}{top}/{bottom}{'%' if match['percent'] else ''}"


def without_percent(key: str) -> str:
    return _PERCENT_SIGN.sub("", key)


def _exponent_digits(match: re.Match[str]) -> int:
    return 5 if match["exponent"] or match["power"] else 0


def _value(match: re.Match[str]) -> Fraction | None:
    value = _scientific(match) if match["decimal"] else _fraction(match)
    if value is None:
        return None
    if match["scale"]:
        value *= _SCALES[match["scale"].lower()]
    return -value if match["sign"] == "-" else value


def _scientific(match: re.Match[str]) -> Fraction | None:
    exponent = int((match["exponent"] or match["power"] or "0").strip("{}()"))
    if abs(exponent) > MAX_EXPONENT:
        return None
    value = _exact(match["decimal"])
    return value * Fraction(10) ** exponent if exponent else value


def _fraction(match: re.Match[str]) -> Fraction | None:
    top = _exact(match["top"] or match["latex_top"])
    bottom = _exact(match["bottom"] or match["latex_bottom"])
    if not bottom:
        return None
    if not match["whole"]:
        return top / bottom
    # Only a proper fraction makes a mixed number: 2\frac{5}{3} may be a product.
    return int(match["whole"]) + top / bottom if 0 < top < bottom else None


def _exact(decimal: str) -> Fraction:
    whole, _, places = _SEPARATOR.sub("", decimal).partition(".")
    return Fraction(int(whole + places), 10 ** len(places))


def _spelled(value: Fraction) -> str:
    """A decimal where one is exact, otherwise a fraction in lowest terms."""
    places = value.denominator.bit_length()  # Enough for any product of twos and fives.
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder or value.denominator == 1:
        return str(value)
    digits = str(scaled).rjust(places + 1, "0")
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:].rstrip('0')}"
