"""What shows that cases, their gold and a model do not belong together. Only the first cases are looked at."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from aggregation.cases import Case
from aggregation.own_labels import label_key
from aggregation.parsing.python_values import plain
from aggregation.policy import Policy
from aggregation.text import quote
from aggregation.wording import listing

LOOKED_AT = 200
_NAMED = 4
# In fewer cases, the judges can well miss every gold label.
_ENOUGH_GOLD = 10
_TWO_WAY = ({"true", "false"}, {"1", "0"}, {"yes", "no"})
_ADVICE = "Spell them alike, or join them with the policy's aliases."


def mismatches(cases: Sequence[Case], policy: Policy) -> Iterator[str]:
    items = _first_items(cases)
    votes = _votes(items, policy)
    with_gold = list(islice((case for case in cases if case.gold is not None), LOOKED_AT)) if votes else []
    golds = _labels((case.gold for case in _first_items(with_gold)), policy)
    if mixed := _mixed(votes | golds):
        yield mixed
    elif golds and len(with_gold) >= _ENOUGH_GOLD:
        given = votes | _votes(_first_items(with_gold), policy)
        if golds.keys().isdisjoint(given):
            yield (
                f"The gold has {_listed(golds.values())} and the judges have {_listed(given.values())}, "
                f"so no verdict can match it. {_ADVICE}"
            )
    judges = {each.source for case in items for each in case.judgments}
    if judges and policy.model and policy.model.sources and judges.isdisjoint(policy.model.sources):
        yield (
            f"The model knows the judges {_listed(policy.model.sources)}, but these are {_listed(judges)}, so what "
            "it learned of them is not used. Give the judges the names that they had when it was fitted."
        )


def mixed_labels(written: Iterable[str], policy: Policy) -> str | None:
    """For a caller that has seen every label of a file."""
    return _mixed(_labels(written, policy))


def checked_reviewer(
    ask: Callable[[str], object], cases: Sequence[Case], policy: Policy
) -> Callable[[str], object]:
    """`ask`, with plain values for numpy's. It warns at once of a label that no judge gave.

    True for 1, or y for yes, would cost a review of every case.
    """
    votes = _votes([case for case in cases if case.kind.spec.has_own_labels], policy)
    has_warned = bool(_mixed(votes))

    def asked(id_: str) -> object:
        nonlocal has_warned
        try:
            said = plain(ask(id_))
        except KeyError as error:
            error.add_note(f"`ask` is given each id as text, such as {id_!r}, even if the table has numbers.")
            raise
        if votes and not has_warned and (doubt := _unlike(_labels([said], policy), votes, policy)):
            has_warned = True
            warnings.warn(f"`ask` returned {said!r}. {doubt}", stacklevel=2)
        return said

    return asked


def _unlike(said: dict[str, str], votes: dict[str, str], policy: Policy) -> str | None:
    if (mixed := _mixed(votes | said)) or policy.labels or said.keys() <= votes.keys():
        return mixed
    return (
        f"The judges have only {_listed(votes.values())}, so it counts as a new label, and as a verdict that they "
        "got wrong. Answer with theirs, or pass labels=[…] to have any other refused."
    )


def _first_items(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases[:LOOKED_AT] if case.kind.spec.has_own_labels]


def _votes(items: list[Case], policy: Policy) -> dict[str, str]:
    return _labels({getattr(each, "label", None) for case in items for each in case.judgments}, policy)


def _labels(written: Iterable[object], policy: Policy) -> dict[str, str]:
    """By their keys, once the policy's aliases have been applied."""
    aliases = {label_key(alias): label for alias, label in policy.aliases.items()}
    labels = (aliases.get(label_key(str(each)), str(each)) for each in written if each not in (None, ""))
    return {label_key(label): label for label in sorted(labels, reverse=True)}


def _mixed(labels: dict[str, str]) -> str | None:
    """Python holds True and 1 to be equal, so nobody expects them to be two labels."""
    if sum(not pair.isdisjoint(labels) for pair in _TWO_WAY) < 2 or labels.keys() - set().union(*_TWO_WAY):
        return None
    return f"The labels {_listed(labels.values())} all count as different. {_ADVICE}"


def _listed(names: Iterable[str]) -> str:
    first = sorted(names)
    return listing([*map(quote, first[:_NAMED]), *["others"] * (len(first) > _NAMED)])
