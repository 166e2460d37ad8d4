"""Recognising an echo of the prompt's format, which stands where an answer would."""

import re

_SLOT = r"(?: answer | letter | number | option | choice | value | result | solution | integer )"
_ANY_WORDS = r"(?: [a-z]{1,12} [ _-] ){0,4}"
_PLACEHOLDER = re.compile(
    rf"""
    (?: \$ \{{? {_SLOT} \b                                                  # $LETTER
      | [<\[{{(]{{1,2}} {_ANY_WORDS} {_SLOT} (?: [ _-] [a-z]{{2,12}} ){{0,4}} [>\]}})]   # <your answer here>
      | (?: insert | your ) [ _] {_ANY_WORDS} {_SLOT} (?: [ _] here | $ )
      | (?: (?:final[ _])? answer (?:[ _]here)? | (?-i: LETTER | NUMBER ) ) $
      | (?-i: \(X\) | \[X\] | <X> ) (?!\S\S)
      | [<\[{{(] \ ? (?: \.\.\. | … | _++ | \? ) \ ? [>\]}})] $
      | \\ [lc]? dots $
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    """`text` has lost its edges, so a bare "..." or "___" never gets here."""
    return _PLACEHOLDER.match(text) is not None
