"""Labels that a user chooses: how they are spelled, compared and put in order."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from aggregation.labels import Labels

_NUMBER = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")


@lru_cache(maxsize=4096)
def spell_label(written: str) -> str:
    """Without outer spaces, and a number without needless zeros."""
    label = written.strip()
    if _NUMBER.fullmatch(label):
        label = label.removeprefix("+")
        return label.rstrip("0").removesuffix(".") if "." in label else label
    return label


@lru_cache(maxsize=4096)
def label_key(written: str) -> str:
    """What all spellings of one label share."""
    return unicodedata.normalize("NFC", spell_label(written).casefold())


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    """As numbers, if all are."""
    labels = list(labels)
    return tuple(sorted(labels, key=Decimal if all(map(_NUMBER.fullmatch, labels)) else label_key))


@lru_cache(maxsize=64)
def own_labels(listed: tuple[str, ...] | None, aliases: tuple[tuple[str, str], ...]) -> Labels:
    """Without a list, any text that is not blank is a label."""
    known = {label_key(label): label for label in listed or ()}
    known |= {label_key(alias): known.get(label_key(label), label) for alias, label in aliases}
    if listed:
        return Labels(listed, lambda written: known.get(label_key(written)))
    return Labels((), lambda written: known.get(label_key(written)) or spell_label(written) or None)
