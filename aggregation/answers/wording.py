"""The words that are dropped from around a number or an option's letter, in a form to compare."""

import re

from aggregation.answers.maths import without_presentation
from aggregation.answers.values import EXPLICIT, Source

# Spellings of one unit. A unit that is not here is compared as written, which at worst costs a review.
_SPELLINGS = """
    seconds sec s, minutes min, hours hr h, years yr, millimetres millimeters mm, centimetres centimeters cm,
    metres meters m, kilometres kilometers km, inches inch, feet foot ft, yards yd, miles mi, milligrams mg,
    grams g, kilograms kg, ounces oz, pounds lb £ gbp, millilitres milliliters ml, litres liters l,
    cents ¢, dollars $ usd, euros € eur, yen ¥ jpy, rupees ₹ inr, celsius °c, fahrenheit °f, square sq
"""
_UNITS = {
    name.removesuffix("s") or name: unit.split()[0] for unit in _SPELLINGS.split(",") for name in unit.split()
}
_FILLERS = """
    a an the of in on at to by for with and per each every is are was were be will has have it he she they there
    total about approximately exactly so therefore thus answer option choice percent
    correct right best seems
"""
_SAYS_NOTHING = frozenset(_FILLERS.split())
_WORD = re.compile(r"\\[a-z]++|°?[^\W\d_]++(?:\^\d)?|[$€£¥₹¢]")
_POWER = re.compile(r" ?\^\{?(\d)\}?")
_INCHES = re.compile(r"(?<=[\d ])in$")
_VALUE = re.compile(r"\d|\b[A-Z]\b")
# A dollar sign that another follows opens LaTeX.
_MONEY = re.compile(r"(?:[€£¥₹]|\\\$|\$(?![^$]*\$))(?= ?\d)")
# A word or two after a comma or in brackets describe the value. More are a reason for it.
_REASON = re.compile(
    r"[.!;] |(?:, |(?<=\w) \(| [-—] )(?![^\W\d]++(?: [^\W\d]++)?\W*+$)|\b(?:because|since|which|as|after|when|if)\b"
)
# A unit may stand outside a box or bold type, or in a JSON field of its own.
_NEXT_WORD = re.compile(r"""(?:[ }$*]|\\[)\]]|"?,\s*+"units?": ?")*+((?:degrees? )?°?[^\W\d_]++)""")
_REACH = 200


def words_around(source: Source) -> tuple[dict[str, str], dict[str, str]]:
    """The words before the value in a stated answer, and those after it. Each is listed under its stem."""
    text, found, whole = source
    is_bare = whole is found and (whole.text.isdigit() or len(whole.text) == 1)
    if is_bare and text[whole.start - 1] not in "$€£¥₹" and not _NEXT_WORD.match(text, whole.end):
        return {}, {}  # A short cut for the commonest answers.
    whole = whole if whole.origin in EXPLICIT and whole.start <= found.start < whole.end else found
    offset = found.start - whole.start if len(whole.text) == whole.end - whole.start else 0
    before, rest = whole.text[:offset][-_REACH:], without_presentation(whole.text[offset:][:_REACH])
    value = _VALUE.search(rest)
    if value is None:
        return {}, {}
    after = _REASON.split(rest[value.end() :].lstrip(".):"), maxsplit=1)[0]
    if value[0].isdigit():
        if not _WORD.search(after) and (unit := _NEXT_WORD.match(text, whole.end)):
            after = unit[1]
        after = _INCHES.sub("inches", after)
        if money := _MONEY.search(text, max(found.start - 1, 0), found.end + 1):
            after = f"{money[0][-1]} {after}"
    return _words(before.rstrip("$€£¥₹")), _words(after)


def _words(text: str) -> dict[str, str]:
    words = {}
    for word in _WORD.findall(_POWER.sub(r"^\1", text).replace("°", " degrees °")):
        lower = word.casefold()
        if lower in _SAYS_NOTHING and word != "A":
            continue
        stem = lower.removesuffix("s") if len(lower) > 2 else lower
        if unit := _UNITS.get(stem):
            words[unit] = unit
        else:  # The letter case of a symbol matters: mW and MW.
            words[
                word
                if len(word) < 3 or (len(word) < 5 and not word[1:].islower())
                else stem.removesuffix("e")
            ] = word
    return words
