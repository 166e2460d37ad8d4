"""Cases and judgments in the JSON shape that `parse_case` reads back."""

from datetime import datetime
from enum import Enum
from typing import Any

from aggregation.cases import Case, Judgment

_CASE_FIELDS = ("text", "fields", "gold", "media_url", "answer_type", "metadata")
_UNSET: tuple[object, ...] = (None, "", (), {})


def case_to_json(case: Case) -> dict[str, Any]:
    fields = {name: value for name in _CASE_FIELDS if (value := getattr(case, name)) not in _UNSET}
    return {
        "id": case.id,
        **fields,
        case.kind.spec.list_name: [judgment_to_json(each) for each in case.judgments],
    }


def judgment_to_json(judgment: Judgment) -> dict[str, Any]:
    """The fields that are set, the key first. A blank label is set: it is an abstention."""
    values = ((name, getattr(judgment, name)) for name in judgment.__dataclass_fields__)
    return {"key": judgment.key} | {
        name: _plain(value) for name, value in values if value not in _UNSET or (name, value) == ("label", "")
    }


def _plain(value: object) -> object:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return list(value) if isinstance(value, tuple) else value
