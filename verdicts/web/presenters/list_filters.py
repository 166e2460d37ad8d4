"""The list's filters, without those that could find nothing in this project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import QueryDict

from verdicts.models import Hold, Project, User
from verdicts.usecases.projects.search import FLAG_CHOICES
from verdicts.usecases.projects.stats import Stats
from verdicts.web.presenters.policy import flags_of

_DAY = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})?")
_GOLD = [("false", "The machine is wrong"), ("true", "The machine is right")]


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    value: str
    type: str = "text"
    choices: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class MoreFilters:
    controls: list[Control]
    is_used: bool


def flag_choices(query: QueryDict, kind: str, stats: Stats) -> list[tuple[str, str]]:
    held = (hold for hold in Hold.values if stats.flags[hold])
    offered = {*flags_of(kind), Hold.FLAGGED, *held, query.get("flag")}
    return [choice for choice in FLAG_CHOICES if choice[0] in offered]


def more_filters(
    query: QueryDict, project: Project, reviewers: Sequence[User], *, has_gold: bool
) -> MoreFilters:
    def select(name: str, label: str, choices: list[tuple[str, str]]) -> list[Control]:
        """What the address asks for stays a choice, so that the next search keeps it."""
        value = query.get(name, "")
        choices = choices if not value or value in dict(choices) else [*choices, (value, value)]
        return [Control(name, label, value, choices=choices)] if choices else []

    def day(name: str, label: str) -> Control:
        value = query.get(name, "")
        return Control(name, label, value, "date" if _DAY.fullmatch(value) else "text")

    controls = [
        Control("source_contains", "Source", query.get("source_contains", "")),
        *select("rating", "Rating", [(word, word) for word in project.policy.rules.ratings]),
        *select("correct", "Against gold", _GOLD if has_gold or query.get("correct") else []),
        *select("reviewer", "Reviewer", [(str(user), str(user)) for user in reviewers]),
        day("reviewed_since", "Reviewed from"),
        day("reviewed_until", "Reviewed before"),
    ]
    return MoreFilters(controls, any(control.value for control in controls))
