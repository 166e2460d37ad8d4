"""The endpoints that the operator has named, and their models, from which a lead makes up a panel."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from aggregation.errors import InvalidInput
from aggregation.text import quote, shorten
from aggregation.wording import listing
from verdicts.judges.base import public_name
from verdicts.judges.settings import Models

HOW_TO_NAME = "VERDICTS_ENDPOINT_NAME_URL and VERDICTS_ENDPOINT_NAME_MODELS"

_VARIABLE = re.compile(r"VERDICTS_ENDPOINT_([A-Z0-9][A-Z0-9_]*?)_(URL|MODELS?|KEY|OMIT|CONCURRENCY)")
_CONCURRENCY, _MAX_CONCURRENCY = 4, 64
# It leaves room for what a vote's key and source add to it.
_LONGEST_NAME = 160


@dataclass(frozen=True)
class NamedEndpoint:
    name: str
    url: str = field(repr=False)
    key: str = field(repr=False)
    omit: str
    # How many requests it is sent at a time, whichever of its models they are for.
    concurrency: int = _CONCURRENCY


@dataclass(frozen=True)
class Member:
    """A model that can sit on a panel."""

    endpoint: NamedEndpoint
    model: str


@dataclass(frozen=True)
class Roster:
    """`members` are by the name that a lead sees. `faults` say why an endpoint is not among them."""

    members: dict[str, Member]
    faults: list[str]

    @property
    def offer(self) -> str:
        """For a message that asks for a choice."""
        told = f"On offer: {listing(list(self.members))}." if self.members else f"Set {HOW_TO_NAME}."
        return " ".join((told, *self.faults))


def roster_of(models: Models) -> Roster:
    """The endpoints of the `chat` and `vision` judges are on it too, under those names."""
    roster = Roster({}, [])
    for judge in ("chat", "vision"):
        if not models.lacking(judge):
            url, key, omit = (getattr(models, f"{judge}_{part}") for part in ("url", "key", "omit"))
            _enrol(roster, NamedEndpoint(judge, url, key, omit), models.model_of(judge))
    for name, parts in _variables().items():
        prefix, concurrency = f"VERDICTS_ENDPOINT_{name}", parts.get("CONCURRENCY", str(_CONCURRENCY))
        listed = [each.strip() for each in f"{parts.get('MODELS', '')},{parts.get('MODEL', '')}".split(",")]
        if "URL" not in parts or not any(listed):
            roster.faults.append(f"{prefix}_{'MODELS' if 'URL' in parts else 'URL'} is not set.")
        elif not (concurrency.isdecimal() and 1 <= int(concurrency) <= _MAX_CONCURRENCY):
            roster.faults.append(f"{prefix}_CONCURRENCY should be a number from 1 to {_MAX_CONCURRENCY}.")
        else:
            endpoint = NamedEndpoint(
                name.lower(), parts["URL"], parts.get("KEY", ""), parts.get("OMIT", ""), int(concurrency)
            )
            for model in filter(None, listed):
                _enrol(roster, endpoint, model)
    return roster


def check_on_offer(models: Iterable[str], roster: Roster) -> None:
    if unknown := [name for name in models if name not in roster.members]:
        raise InvalidInput.at("models", f"{quote(unknown[0])} is not set up. {roster.offer}")


def _variables() -> dict[str, dict[str, str]]:
    named: dict[str, dict[str, str]] = {}
    for variable, value in sorted(os.environ.items()):
        if (found := _VARIABLE.fullmatch(variable.upper())) and value.strip():
            named.setdefault(found[1], {})[found[2]] = value.strip()
    return named


def _enrol(roster: Roster, endpoint: NamedEndpoint, model: str) -> None:
    name, member = shorten(f"{endpoint.name}/{public_name(model)}", _LONGEST_NAME), Member(endpoint, model)
    if roster.members.setdefault(name, member) != member:
        roster.faults.append(f"Two models would be called {name}. Put one under an endpoint of another name.")
