"""A desk's own wording for explanations: text with named placeholders. Nothing in it is ever evaluated."""

import re
from collections.abc import Callable

from aggregation.answers.written import as_written, written_label
from aggregation.cases import Case
from aggregation.result import Result
from aggregation.text import quote
from aggregation.wording import excerpt, percent

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_LEADING_SHARES = 5


def _percent_or_dash(value: float | None) -> str:
    return "—" if value is None else percent(value)


def _breakdown(result: Result) -> str:
    leading = result["breakdown"][:_LEADING_SHARES]
    return ", ".join(f"{excerpt(written_label(each))} {percent(each['share'])}" for each in leading)


PLACEHOLDERS: dict[str, Callable[[Case, Result], str]] = {
    "id": lambda case, _: case.id,
    "text": lambda case, _: excerpt(case.text or "", 300),
    "verdict": lambda _, result: excerpt(as_written(result, result["verdict"]) or "no answer", 200),
    "confidence": lambda _, result: _percent_or_dash(result["confidence"]),
    "agreement": lambda _, result: percent(result["agreement"]),
    "probability": lambda _, result: _percent_or_dash(result["probability"]),
    "strategy": lambda _, result: result["strategy"].replace("_", " "),
    "breakdown": lambda _, result: _breakdown(result),
    "counted": lambda _, result: str(result["counted"]),
    "excluded": lambda _, result: str(len(result["excluded"])),
    "flags": lambda _, result: ", ".join(result["flags"]).replace("_", " ") or "none",
    "explanation": lambda _, result: result["explanation"],
}


def check_template(template: str) -> str:
    for found in _PLACEHOLDER.finditer(template):
        if found[1] is not None and found[1] not in PLACEHOLDERS:
            known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
            raise ValueError(f"{quote(found[0])} is not a placeholder; choose from {known}")
    return template


def fill_template(template: str, case: Case, result: Result) -> str:
    """A doubled brace stands for one. What is filled in is not searched for placeholders again."""
    return _PLACEHOLDER.sub(
        lambda found: PLACEHOLDERS[found[1]](case, result) if found[1] else found[0][0], template
    )
