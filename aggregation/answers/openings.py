"""Answers that come before their reasons: a leading yes or no, and a first line that is nothing else."""

import re

from aggregation.answers.edges import trimmed
from aggregation.answers.values import Found, Origin

_VERDICT = re.compile(
    r"""
    [\s*_"'“>\#]*+ (?P<word> yes | no | yep | nope | true | false | correct | incorrect ) [*_"'”]{0,3}
    (?: (?P<stop> [.!]*+ [*_]{0,3} [ \t\r]*+ (?= \n | \Z ) | [.!]++ [*_]{0,3} \  )
      | [,;:] [*_]{0,3} | \ [-–—(] | [–—]
      | (?= \ (?: because | since ) \b )
      | (?<!ect) (?= \ (?: it | the | there | they | he | she | this | that | \d++\ (?: is | has ) ) \b ) )
    \ *+ (?P<reason> .*+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A yes that agrees to answer, a no that interrupts the working, and the No. of "No. 10 Downing Street".
_NO_VERDICT = re.compile(
    r"""
      (?i: I (?: \ can | \ will | ['’]ll | ['’]d\ be\ \w++\ to )
           \ (?: \w++ly\ )? (?: help | solve | answer | do | explain )
         | let (?: ['’]s | \ me | \ us ) | here (?: ['’]s | \ is | \ are ) | wait | sorry
         | (?: of\ course | sure | certainly ) [.!] \W*+ $ ) \b
    | \d++ (?: \ [A-Z]\w*+ )*+ \W*+ $
    """,
    re.VERBOSE,
)
# What follows is then part of the answer: a condition, a second verdict, a name or a value.
_NO_REASON = re.compile(
    r"""
      (?i: but | if | only | unless | except | provided | although | though | and | or | yes | no | true | false ) \b
    | (?! (?i: it | he | she | they | there | we | I | [a-z]+ly | indeed | of\ course | not | never ) \b
        | \S++ \ (?: is | are | can | does ) \b )
      \S++ (?: \ \S++ )? \W*+ $
    | (?i: it (?: ['’]s | \ is | \ was ) ) \ (?: [-$]?\d | [A-Z] ) \S*+ (?: \ \S++ )? \W*+ $
    """,
    re.VERBOSE,
)
_SECOND_THOUGHT = re.compile(
    r"(?<![\w-]) (?P<word> yes | no ) [*_]{0,3} (?: [.!,] | [ \r]*+ $ )",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_AFFIRMING = frozenset(("yes", "yep", "true", "correct"))
_FIRST_LINE = re.compile(r"\s*+(.++)")
_BARE = re.compile(
    r"""
    (?! (?i: solution | explanation | reasoning | analysis | thinking | thoughts? | work(?:ing)? | steps? | example
           | answer | response | assistant | question | problem | task | context | given | summary | overview
           | sure | certainly | absolutely | ok(?:ay)? | alright | right | well | hm++ | hello | hi | great
           | good | thanks | got | let | here | first | we | I ) \b )
    (?: [^\W\d_] [\w+\#'’-]*+ (?: (?: \ [A-Z][\w'’-]*+ ){0,3} | (?P<phrase> (?: \ [a-z-]++ ){1,2} ) )
      | [-$€£]{0,2} \d [\d,./]*+ %? (?: \ [a-z]++ )? )
    """,
    re.VERBOSE,
)


def leading_verdict(found: Found) -> Found | None:
    """The yes or no that a text opens with, together with the rest of its line if that is more than a reason."""
    match = _VERDICT.match(found.text)
    if match is None or (_NO_VERDICT.match(match["reason"]) and not _is_value(match)):
        return None
    if _is_taken_back(match):
        return None
    if match["stop"] is None and _NO_REASON.match(match["reason"]):
        whole = trimmed(found.narrowed(match.start("word"), match.end()))
        return whole and whole._replace(origin=Origin.VERDICT)
    origin = Origin.BEFORE_REASON if match["stop"] is None else Origin.VERDICT
    return found.narrowed(*match.span("word"))._replace(origin=origin)


def bare_answer(line: Found, *, or_phrase: bool = False) -> Found | None:
    """A line that is only a name, a number or a letter, and neither a heading nor a greeting.

    A phrase such as "not guilty" looks just like "add them up", so it needs other grounds.
    """
    if line.text.lstrip().startswith("#") or ":" in line.text or "?" in line.text:
        return None
    found = trimmed(line)
    bare = _BARE.fullmatch(found.text) if found else None
    return found if bare and (or_phrase or not bare["phrase"]) else None


def bare_first_line(text: str, *, or_phrase: bool = False) -> Found | None:
    line = _FIRST_LINE.match(text)
    return bare_answer(Found(line[1], *line.span(1), Origin.LAST_LINE), or_phrase=or_phrase) if line else None


def _is_value(match: re.Match[str]) -> bool:
    return match["stop"] is None and match["reason"][0].isdigit()


def _is_taken_back(match: re.Match[str]) -> bool:
    """Whether the other verdict stands on a later line."""
    later = _SECOND_THOUGHT.finditer(match.string, match.end())
    affirms = match["word"].lower() in _AFFIRMING
    return any((each["word"].lower() in _AFFIRMING) != affirms for each in later)
