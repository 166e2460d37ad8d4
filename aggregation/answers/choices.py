"""Reading an answer as the letter of an option."""

import re

from aggregation.answers.values import Span

_NAMED = r"(?i: option | choice | letter | answer\ choice ) :? \ "
_OPTION = re.compile(
    rf"""
    (?:{_NAMED})?
    (?: [(\[] \ ? (?P<bracketed>[A-Za-z]) \ ? [)\]] (?= $ | [ .,:;] )
      | (?P<bare>[A-Za-z]) (?: $ | \) (?=$|[ .:]) | \ ?选?项$ )
      | (?P<labelling>[A-Z])                  # A letter that runs on is a word: "A dog", "I think".
        (?= [.:] \ (?![A-Z]\.\ )              # "B. Paris", but not "J. K. Rowling"
          | , \  | \ [-—(] \ ? \w\w
          | \ (?: because | since | as | is | which | seems ) \b )
    )
    """,
    re.VERBOSE,
)
_JOINT = r"(?: ,\ ?(?:and\ )? | \ and\  | \ &\  | [、和] )"
_SEVERAL = re.compile(rf"\(?[A-Z]\)? (?: {_JOINT} \(?[A-Z]\)? )++", re.VERBOSE)
_ANOTHER = re.compile(
    rf"(?: {_JOINT} | ,?\ or\  | \ ?/\ ? ) (?: \([A-Z]\) | [B-HJ-Z] \b | [AI] (?![\w' ]) )", re.VERBOSE
)
_LABEL = r"(?: \( [A-Z] \) | [A-Z] [.)] ) \ (?! (?: is | are | was | were | and | or ) \b )"
_FIRST_LABEL = re.compile(_LABEL, re.VERBOSE)
# The next of several options that each have their wording: "(A) copper and (C) silver".
_NEXT_LABEL = re.compile(
    rf"""
    (?: [,;] \ (?: and\ | (?P<either>or)\  )? | \ -[ ]
      | \ (?: and | & | as\ well\ as | (?:along|together)\ with | (?P<or>or) ) \  )
    (?={_LABEL}) \(? (?P<letter>[A-Z])
    """,
    re.VERBOSE,
)
_COMMENT = re.compile(
    r"\b(?:(?<!well )as(?! well as)|because|since|while|whereas|but|not|unlike|than)\b|\. [A-Z][a-z]* [a-z(]"
)
_SUBJECT = rf"[*(]{{0,3}} (?:{_NAMED})? \(? [A-Z] [*)]{{0,3}} (?: {_JOINT} \(?[A-Z]\)? ){{0,8}} \ "
_RULED_OUT = re.compile(
    rf"""{_SUBJECT} (?: (?: is | are | was | can\ be ) \ (?: ruled\ out | eliminated | excluded | rejected )
                    | (?: is\ not | isn't | cannot\ be | can't\ be ) \ the\ (?:\w++\ )? answer ) \b""",
    re.VERBOSE,
)
# "B is false" may well answer "which is false?", so it takes another option to reject B.
_DOUBTED = re.compile(
    rf"""
    {_SUBJECT}
    (?: (?: is | are | was | seems | looks ) \ (?: wrong | incorrect | false | not | out | impossible | tempting )
      | isn't | cannot | can't | doesn't | does\ not | fails ) \b
    """,
    re.VERBOSE,
)
_LETTER = re.compile(r"\b[A-Z]\b")
_WHOLE = r"(?! [\w+\#&'’^=-] | \.\w | \*(?!\*) | \ [-+=<>] )"
_MENTION = re.compile(
    rf"""
      (?P<denied> \b (?: not | than | unlike ) \ (?:{_NAMED})? [*(]{{0,3}} [A-Z] \b )
    | (?<![A-Za-z]) (?P<affirmed>[A-Z]) \ ?选?项 (?:是)? 正确
    | (?<=,\ but\ ) (?P<corrected>[A-Z]) $
    | (?<![\w\\]) \( (?P<bracketed>[A-Z]) \)             # not the A of P(A)
    | \*\* (?P<bold>[A-Z]) (?: \*\* | [.):] )
    | \b {_NAMED} (?P<named>[A-Z]) {_WHOLE}
    | (?: ^ | (?: \b (?: is | be | with | choose | pick | select | say | leaves | leaving ) :? | 's ) \  )
      (?P<introduced> [B-HJ-Z] | [AI] (?!\ [^\W\d]) ) {_WHOLE}
    """,
    re.VERBOSE,
)
_INSTEAD = re.compile(
    rf"""
      \b (?i: leaves | leaving | so | thus | therefore | hence | but | must\ be ) [ ,]++
      (?: (?: only | us\ with | it's | it\ is | it\ must\ be | choose | pick ) \  )?
      (?:{_NAMED})? [*(]{{0,3}} (?P<left> [A-Z] ) [*)]{{0,3}}
      (?= \ ? (?: [.,] | $ ) | \ (?: as\ the | it\ is | remains ) )
    | (?<![\w']) (?P<right> [A-Z] ) [*)]{{0,3}} \ is\ (?: the\ )? (?: correct | right | answer ) \b
    """,
    re.VERBOSE,
)


def read_choice(plain: str) -> str | None:
    """The capital letter of the option that the text starts with, or several such as "A, C"."""
    if _SEVERAL.fullmatch(plain):
        return ", ".join(sorted(set(_LETTER.findall(plain))))
    match = _OPTION.match(plain)
    if match is None or _ANOTHER.match(plain, match.end()) or rejects_option(plain):
        return None
    letter = (match["bracketed"] or match["bare"] or match["labelling"]).upper()
    if not _FIRST_LABEL.match(plain):
        return letter
    comment = _COMMENT.search(plain, match.end() + 1)
    others = [each for each in _NEXT_LABEL.finditer(plain) if not comment or each.start() < comment.start()]
    if any(each["either"] or each["or"] for each in others):
        return None
    return ", ".join(sorted({letter, *(each["letter"] for each in others)}))


def rejects_option(text: str) -> bool:
    """Whether it opens with an option only to set it aside."""
    return bool(_RULED_OUT.match(text) or (_DOUBTED.match(text) and _INSTEAD.search(text)))


def mentioned_choice(text: str) -> Span | None:
    """Where a sentence names an option, provided that it names no other."""
    mentions = _INSTEAD if rejects_option(text) else _MENTION
    spans = [
        match.span(match.lastgroup)
        for match in mentions.finditer(text)
        if match.lastgroup and match.lastgroup != "denied"
    ]
    if len({text[start] for start, _ in spans}) != 1:
        return None
    if _ANOTHER.search(text, spans[0][0] if mentions is _INSTEAD else 0):
        return None
    return spans[-1]
