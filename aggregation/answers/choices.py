"""Reading an answer as the letter of an option."""

import re

from aggregation.answers.values import Span

_NAMED = r"(?i: option | choice | letter | answer\ choice ) :? \ "
_OPTION = re.compile(
    rf"""
    (?:{_NAMED})?
    (?: [(\[] \ ? (?P<bracketed>[A-Za-z]) \ ? [)\]] (?= $ | [ .,:;] )
      | (?P<bare>[A-Za-z]) (?: $ | \) (?=$|[ .:]) )
      | (?P<labelling>[A-Z])                  # A letter that runs on is a word: "A dog", "I think".
        (?= [.:] \ (?![A-Z]\.\ )              # "B. Paris", but not "J. K. Rowling"
          | , \  | \ [-—(] \ ? \w\w
          | \ (?: because | since | as | is | which | seems ) \b )
    )
    """,
    re.VERBOSE,
)
_JOINT = r"(?: ,\ ?(?:and\ )? | \ and\  | \ &\  )"
_SEVERAL = re.compile(rf"\(?[A-Z]\)? (?: {_JOINT} \(?[A-Z]\)? )++", re.VERBOSE)
_ANOTHER = re.compile(
    rf"(?: {_JOINT} | ,?\ or\  | \ ?/\ ? ) (?: \([A-Z]\) | [B-HJ-Z] \b | [AI] (?![\w' ]) )", re.VERBOSE
)
_LETTER = re.compile(r"\b[A-Z]\b")
_WHOLE = r"(?! [\w+\#&'’^=-] | \.\w | \*(?!\*) | \ [-+=<>] )"
_MENTION = re.compile(
    rf"""
      (?P<denied> \b (?: not | than | unlike ) \ (?:{_NAMED})? [*(]{{0,3}} [A-Z] \b )
    | (?<![\w\\]) \( (?P<bracketed>[A-Z]) \)             # not the A of P(A)
    | \*\* (?P<bold>[A-Z]) (?: \*\* | [.):] )
    | \b {_NAMED} (?P<named>[A-Z]) {_WHOLE}
    | (?: ^ | (?: \b (?: is | be | with | choose | pick | select | say ) :? | 's ) \  )
      (?P<introduced> [B-HJ-Z] | [AI] (?!\ [^\W\d]) ) {_WHOLE}
    """,
    re.VERBOSE,
)


def read_choice(plain: str) -> str | None:
    """The capital letter of the option that the text starts with, or several such as "A, C"."""
    if _SEVERAL.fullmatch(plain):
        return ", ".join(sorted(set(_LETTER.findall(plain))))
    match = _OPTION.match(plain)
    if match is None or _ANOTHER.match(plain, match.end()):
        return None
    return (match["bracketed"] or match["bare"] or match["labelling"]).upper()


def mentioned_choice(text: str) -> Span | None:
    """Where a sentence names an option, provided that it names no other."""
    spans = [
        match.span(match.lastgroup)
        for match in _MENTION.finditer(text)
        if match.lastgroup and match.lastgroup != "denied"
    ]
    if len({text[start] for start, _ in spans}) != 1 or _ANOTHER.search(text):
        return None
    return spans[-1]
