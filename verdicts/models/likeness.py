"""How alike two claims are worded, and the keys that find like ones without reading them all.

A claim is filed under the set of its words, and under four pairs of its longest words, which are mostly its rarest.
A search tries every pair of its own words, so it finds any claim with which it shares one of those pairs.
Changing anything here needs a migration that files the claims again.
"""

import re
import unicodedata
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import combinations

_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Vowel signs in the scripts of India, and accents, are parts of words that `\w` does not match.
_LETTER = rf"(?:(?![{_UNSPACED}])[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff])"
WORD = re.compile(rf"[{_UNSPACED}]+|\d+(?:[.,]\d+)+|{_LETTER}+(?:['’]{_LETTER}+)?")
# What `WORD` finds in ASCII, several times as fast.
_ASCII_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:'\w+)?", re.ASCII)
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$")
_FILLERS = re.compile(
    "an?|the|of|in|on|at|to|by|as|and|or|is|are|was|were|be|been|has|have|had|it|its|that|this|with|from|for|do|does|did"
)
_DENIAL = re.compile(r"not?|never|none|cannot|neither|nor|without|.+n't")
_PAIRS_FILED = 4
# Their pairs fit in one statement of any SQLite.
_WORDS_TRIED = 40
# Past this, a text is a document and no claim.
LENGTH_READ = 2_000


@lru_cache(maxsize=50_000)
def stems_of(word: str) -> frozenset[str]:
    """What one match of `WORD` counts as: nothing for a filler, and pairs of characters where words are not spaced."""
    if _IS_UNSPACED.match(word):
        return frozenset(word[start : start + 2] for start in range(max(len(word) - 1, 1)))
    word = word.casefold()
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).replace("’", "'")
    if _DENIAL.fullmatch(word):
        return frozenset({"not"})
    word = word.removesuffix("'s").replace(",", "")
    return frozenset(() if _FILLERS.fullmatch(word) else {_ENDING.sub("", word)})


def words_of(text: str) -> frozenset[str]:
    find = _ASCII_WORD.findall if text.isascii() else WORD.findall
    return frozenset().union(*map(stems_of, find(text[:LENGTH_READ])))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 to 1: the share of the two claims' words that both have."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def may_mean_otherwise(one: frozenset[str], other: frozenset[str]) -> bool:
    """A denial or a number is one small word, and makes another claim."""
    return any(word == "not" or word[:1].isdigit() for word in one ^ other)


def whole_key(project: int, words: frozenset[str]) -> int:
    return _key(project, "", *sorted(words))


def keys_to_file(project: int, words: frozenset[str]) -> set[int]:
    if not (longest := _longest_first(words)[: 2 * _PAIRS_FILED]):
        return set()
    pairs = {_key(project, longest[one], longest[other]) for one, other in _places_to_pair(len(longest))}
    return pairs | {whole_key(project, words)}


@cache
def _places_to_pair(size: int) -> set[tuple[int, int]]:
    """Each of the longer half goes with one of the shorter, so that no pair is of two common words."""
    pairs = ((place % size, (place + (size + 1) // 2) % size) for place in range(_PAIRS_FILED))
    return {(min(pair), max(pair)) for pair in pairs}


def keys_to_try(project: int, words: frozenset[str]) -> set[int]:
    return {_key(project, *pair) for pair in combinations(_longest_first(words)[:_WORDS_TRIED], 2)}


def _longest_first(words: frozenset[str]) -> list[str]:
    return sorted(sorted(words), key=len, reverse=True)


def _key(project: int, *words: str) -> int:
    hasher = _hasher(project).copy()
    hasher.update(" ".join(words).encode("utf-8", "replace"))
    return int.from_bytes(hasher.digest(), signed=True)


@lru_cache(maxsize=64)
def _hasher(project: int) -> blake2b:
    return blake2b(f"{project} ".encode(), digest_size=6)
