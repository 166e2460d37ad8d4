"""Naming the run that a file holds, so that its judgments join those of other runs over the same ids."""

from typing import Any

from aggregation.errors import InvalidInput
from aggregation.parsing import list_names
from aggregation.parsing.keys import fitted


def under_run(run: str | None, name: object) -> str:
    """A source or a key, as the run has it."""
    return fitted("/".join(str(part) for part in (run, name) if part not in (None, "")))


def of_run(record: Any, run: str | None) -> Any:
    """The case's record with the run's name on each judgment. What is malformed is left for parsing to report."""
    if not run or not isinstance(record, dict):
        return record
    if record.get("history") is not None:
        raise InvalidInput.at("history", "is of an export, whose sources stay; leave out the source option")
    lists = {name: kind for name, kind in list_names().items() if isinstance(record.get(name), list)}
    return record | {
        name: [
            _judgment(each, run, None if kind.spec.keyed_by_source else position)
            for position, each in enumerate(record[name])
        ]
        for name, kind in lists.items()
        # Beside another kind's list, `votes` is the sender's own metadata.
        if len(lists) == 1 or not kind.spec.has_fields
    }


def _judgment(judgment: object, run: str, usual_key: int | None) -> object:
    if not isinstance(judgment, dict):
        return judgment
    source, key = judgment.get("source"), judgment.get("key")
    if not all(name is None or type(name) in (str, int, float) for name in (source, key)):
        return judgment
    key = usual_key if key in (None, "") else key
    return judgment | {"source": under_run(run, source), "key": None if key is None else under_run(run, key)}
