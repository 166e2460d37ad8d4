"""What the readers that make items share: which judges vote, an item's id, and telling what was left out."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.reading.options import join_list, split_list
from aggregation.text import clean_text, quote
from aggregation.wording import listing
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Given

CHOOSE = "choose with the votes-from option"
_MAX_OFFERED = 200
_MAX_NAMED = 12


class Remarks:
    """Each thing that a user should know of a file, with how often it came up and where first."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, str]] = {}

    def add(self, remark: str, line: int, name: object = None) -> None:
        """`name` tells apart the records of a file that is all on one line."""
        where = f"on line {line}" + ("" if name is None else f", with the id {quote(name)}")
        count, first = self._seen.get(remark, (0, where))
        self._seen[remark] = count + 1, first

    def notes(self) -> list[str]:
        return [
            f"{remark}: {count:,}, {'' if count == 1 else 'the first '}{where}."
            for remark, (count, where) in self._seen.items()
        ]


def check_kind(given: Given, tool: str, kinds: Collection[Kind], advice: str = "") -> None:
    if (kind := given.options.kind) not in (None, *kinds):
        held = listing([f"{each}s" for each in kinds], "or")
        message = f"the file is {tool}, which is read as {held} and not as {kind}s. Use a project of {held}"
        raise InvalidInput.at("", message + advice)


def offer(given: Given, choices: Iterable[Iterable[str]]) -> None:
    """Each choice is one or more names, for a preview to list."""
    typed = (join_list(map(_as_typed, names)) for names in choices)
    given.vote_choices[:] = list(dict.fromkeys(filter(None, typed)))[:_MAX_OFFERED]


def _as_typed(name: str) -> str:
    return clean_text(name).strip()


def named(names: Iterable[str]) -> str:
    quoted = [*map(quote, names)]
    more = [f"{len(quoted) - _MAX_NAMED:,} more"] if len(quoted) > _MAX_NAMED else []
    return listing(quoted[:_MAX_NAMED] + more)


def chosen_voters(given: Given, known: Collection[str], noun: str) -> list[str]:
    """The names that the user gave, if any."""
    try:
        chosen = split_list(given.options.votes_from or "")
    except ValueError as error:
        raise InvalidInput.at("votes_from", str(error)) from None
    names = {_as_typed(name): name for name in known}
    if unknown := [name for name in chosen if name not in names]:
        others = f"only {named(known)}; {CHOOSE}" if known else "nor any other"
        raise InvalidInput.at("", f"the file has no {noun} {quote(unknown[0])}, {others}")
    return [names[name] for name in chosen]


def digest(*content: object) -> str:
    """For an id that follows from content. Stored cases are known by it, so it must never change."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def with_votes(items: Iterator[Record], given: Given, remarks: Remarks, unvoted: str) -> Iterator[Record]:
    """An item with no vote is passed over, unless a judge is to vote on it. `unvoted` says what such items are."""
    is_empty = True
    for line, item in items:
        if isinstance(item, dict) and not item["votes"] and not given.options.judge:
            remarks.add(f"{unvoted}, which were passed over", line, item["id"])
        else:
            is_empty = False
            yield line, item
    given.notes.extend(remarks.notes())
    if is_empty and not given.is_partial:
        raise InvalidInput.at("", " ".join(["the file holds no votes.", *remarks.notes()]).removesuffix("."))
