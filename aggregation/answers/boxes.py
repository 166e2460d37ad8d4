"""Telling several boxes that make one answer from a box that replaces or follows from another."""

import re

_LONGEST_GAP = 120
_NOTATION = re.compile(r"\\text\w{0,2}|\\q?quad|\\[()\[\],;! ]|[$~{}*]")
_JOINT = re.compile(
    r"""
      [\s,;&]*+ (?: [A-Za-z]\w{0,2} \ ? = \s*+ )?
    | [^.!?\n]*? (?: [,;] | \b (?: and | or ) \b ) (?: [^.!?\n]*+ | \s*+ )
    | \s*+ (?: and | or ) \s*+ (?: \w++ \ ? = \s*+ )?
    | (?s: .*? \b (?: second | third | other | another ) \b .*+ )
    | [^\n]*+ \s*+ (?: [-•] | (?:Part\ )? \(? (?: [b-e] | ii++ ) [):] ) \ [^\n]*+    # the next part of a list
    """,
    re.VERBOSE,
)
_GOES_ON = re.compile(
    r"""
    \b (?: not | no | wrong | incorrect | slip | mistake | error | wait | actually | sorry | instead | rather | but
         | should | correct\w*+ | so | thus | therefore | hence | then | which | giv\w++ | get | equivalently
         | (?:re-?)? check\w*+ | verif\w++ | again | try | thought | way | method | attempt
         | simplif\w++ | approximately | about | i\.e | final\w*+ ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OR = re.compile(r"\bor\b")
_NAME = re.compile(r"(?<![\w\\])([A-Za-z]\w{0,2}) ?= ?[$\\( ]{0,4}\Z")


def joint_between(text: str, start: int, end: int) -> str | None:
    """What to write between two boxes that this part of the text makes a list of, if it does."""
    if end - start > _LONGEST_GAP:
        return None
    gap = _NOTATION.sub(" ", text[start:end])
    if not _JOINT.fullmatch(gap) or _GOES_ON.search(gap):
        return None
    return " or " if _OR.search(gap) else ", "


def name_before(text: str, box: int) -> str:
    """The x of `x = \\boxed{2}`."""
    name = _NAME.search(text, max(0, box - 12), box)
    return name[1] if name else ""
