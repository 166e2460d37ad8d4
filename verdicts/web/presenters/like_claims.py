"""Like claims, with the words in which each differs marked."""

from dataclasses import dataclass

from django.utils.html import format_html, format_html_join

from aggregation.text import shorten
from verdicts.models.likeness import WORD, stems_of, words_of
from verdicts.usecases.fact_checking.like_claims import LikeClaim

_LENGTH_SHOWN = 400


@dataclass(frozen=True)
class LikeRow:
    found: LikeClaim
    wording: str


def like_rows(text: str, found: list[LikeClaim]) -> list[LikeRow]:
    words = words_of(text)
    return [LikeRow(each, _marked(shorten(each.case.text, _LENGTH_SHOWN), words)) for each in found]


def _marked(text: str, known: frozenset[str]) -> str:
    parts, done = [], 0
    for word in WORD.finditer(text):
        if not stems_of(word[0]) <= known:
            parts += [text[done : word.start()], format_html("<mark>{}</mark>", word[0])]
            done = word.end()
    return format_html_join("", "{}", zip([*parts, text[done:]]))
