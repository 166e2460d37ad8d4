"""A table's messages speak of a file's lines and of options. A DataFrame has rows, from 0, and arguments."""

import re

from aggregation.errors import Problem
from aggregation.reading.options import ReadOptions

_NAMES = "|".join(name.replace("_", "-") for name in ReadOptions.model_fields)
_CHOICE = re.compile(r"set the columns option to '([^']+)=(\w+)'((?: or '[^']+=\w+')*)")
# A quoted text is matched so as to be passed over, since it is the user's own.
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
_OF_A_FILE = re.compile(
    rf"{_QUOTED}|\b(?P<on>on )?line (?P<line>[0-9]+)|the (?P<name>{_NAMES}) option|HEADER=(?P<field>\w+)"
)


def at_its_row(problem: Problem) -> Problem:
    row = f"row {problem.line - 1}" if problem.line else ""
    return Problem(", ".join(filter(None, [row, problem.path])), in_python(problem.message), problem.case)


def in_python(message: str) -> str:
    return _OF_A_FILE.sub(_reworded, _CHOICE.sub(_as_arguments, message))


def _as_arguments(found: re.Match[str]) -> str:
    fields = [found[2], *re.findall(r"=(\w+)'", found[3])]
    return "pass " + " or ".join(f"columns={{{found[1]!r}: {field!r}}}" for field in fields)


def _reworded(found: re.Match[str]) -> str:
    if found["line"]:
        return f"{'in ' * bool(found['on'])}row {int(found['line']) - 1}"
    if field := found["field"]:
        return f"columns={{header: {'field' if field == 'FIELD' else repr(field)}}}"
    return f"the {found['name'].replace('-', '_')} argument" if found["name"] else found[0]
