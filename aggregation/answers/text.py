"""Comparing answers as text."""

import re
import unicodedata

_RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
_VULGAR_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_THIN_SEPARATOR = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_LOOKALIKES = str.maketrans("−–‐‑⁄∕’‘“”", "----//''\"\"", "\u200b\ufeff\u00ad")
# Normalising sorts each run of combining marks in quadratic time. Unicode's stream-safe format
# (UAX #15) breaks runs after 30; no combining mark is a word character, except two halfwidth ones.
_LONG_RUN = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){30}")


def plain_unicode(text: str) -> str:
    """One form for characters that mean the same. NFKC alone would turn 2² into 22 and 1½ into 11/2."""
    if text.isascii():
        return text
    text = _RAISED.sub(r"^{\g<0>}", text).replace("º", "°")
    text = _THIN_SEPARATOR.sub(",", _VULGAR_FRACTION.sub(" ", text))
    return _normalised(text).translate(_LOOKALIKES)


def lowered(text: str) -> str:
    """Lower case with every position kept: İ is the one letter that would become two."""
    return text.replace("İ", "i").lower()


def text_key(text: str) -> str:
    # Folding the case can undo the normal form, as it does for ǰ.
    return " ".join(_normalised(plain_unicode(text).casefold()).split())


def _normalised(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", _LONG_RUN.sub("\\g<0>\u034f", text))
