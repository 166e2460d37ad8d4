"""The learned strategy: a softmax over a case's possible verdicts, and what moved it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import nsmallest
from math import exp, fsum
from operator import mul
from typing import NamedTuple, cast

from aggregation.labels import Kind
from aggregation.learning.model import Model
from aggregation.learning.signals import NO_ANSWER, Signal, count_voices
from aggregation.own_labels import label_key
from aggregation.policy import Policy
from aggregation.result import Influence
from aggregation.voting.ruling import Estimate, Pick
from aggregation.voting.tally import Tally, rounded
from aggregation.wording import amount, quoted

_INFLUENCES_LISTED = 6


class Push(NamedTuple):
    """A signal once it is weighed."""

    option: str
    log_odds: float
    key: str | None
    source: str | None


def predict(
    policy: Policy, signals: Iterable[Signal], tally: Tally, spellings: Mapping[str, str] | None = None
) -> Pick:
    """The verdict with the least expected cost, which without costs is the likeliest.

    Ties are settled as in the plain vote. `spellings` are those of a question's answers.
    """
    model = cast(Model, policy.model)
    pushes = _weigh(model, _with_known_labels(model, list(signals)))
    # What it would cost to be wrong about each option, as far as that is likely.
    stakes = chances = _chances(pushes)
    likeliest = max(tally.shares, key=chances.__getitem__)
    if model.calibration:
        chances = _calibrated(chances, likeliest, model.calibration.of(chances[likeliest]))
    if costs := policy.costs(model.kind):
        stakes = {each: rounded(chance * costs.get(label_key(each), 1)) for each, chance in chances.items()}
    label = max(tally.shares, key=stakes.__getitem__)
    tie = sum(stakes[option] == stakes[label] for option in tally.shares) > 1
    if tie:
        label = model.kind.spec.on_a_tie or label
    rival = max((option for option in chances if option != label), key=chances.__getitem__)
    names = {
        each: quoted(spellings.get(each, each)) if spellings else each for each in (label, rival) if each
    }
    nothing = "no answer being right" if model.kind.spec.has_answers else "a label that nobody gave"
    sides = (names[label], names.get(rival, nothing))
    estimate = Estimate(
        probability=chances[label],
        influences=influences(pushes, label, rival, sides, model.kind) if policy.explains else (),
        none_right=fsum(chance for option, chance in chances.items() if option not in tally.shares),
        cost=rounded(fsum(stake for option, stake in stakes.items() if option != label)) if costs else None,
        likelier=likeliest if costs and not tie and chances[likeliest] > chances[label] else None,
    )
    return Pick(label, chances[label], tally.shares[label], tie, estimate)


def _calibrated(chances: dict[str, float], likeliest: str, chance: float) -> dict[str, float]:
    """The other options share what is left as they did before."""
    scale = (1 - chance) / max(1 - chances[likeliest], 1e-9)
    return {
        option: rounded(chance if option == likeliest else each * scale) for option, each in chances.items()
    }


def _with_known_labels(model: Model, signals: list[Signal]) -> list[Signal]:
    """Without a list, a label that the model knows is possible too, though nobody voted for it."""
    if not model.kind.spec.has_own_labels or NO_ANSWER not in (options := {each.option for each in signals}):
        return signals
    given = set(map(label_key, options))
    return signals + [Signal(label, {"base": 1.0}) for label in model.known_labels if label not in given]


def _weigh(model: Model, signals: Sequence[Signal]) -> list[Push]:
    # When judges drop out, the rest must not inherit their say: a weak one would then sound sure.
    turnout = min(count_voices(model.kind, signals) / model.voices, 1.0)
    tables: dict[tuple[str | None, str], dict[str, float]] = {}
    spec, sources, pushes = model.kind.spec, model.sources, []
    for option, readings, key, source in signals:
        place = (source if source in sources else None, "" if spec.has_answers else option)
        if place not in tables:
            tables[place] = weights_for(model, *place)
        log_odds = fsum(map(mul, map(tables[place].__getitem__, readings), readings.values()))
        pushes.append(Push(option, log_odds if key is None else log_odds * turnout, key, source))
    return pushes


def weights_for(model: Model, source: str | None, verdict: str) -> dict[str, float]:
    shared, own = model.weights.get, ({} if source is None else model.sources[source]).get
    return {
        name: (shared(name, 0.0) + shared(for_it, 0.0)) + (own(name, 0.0) + own(for_it, 0.0))
        for name, for_it in _names(model.kind, verdict)
    }


@lru_cache(maxsize=1024)
def _names(kind: Kind, verdict: str) -> list[tuple[str, str]]:
    """Each reading's weight for any verdict, and for this one."""
    label = label_key(verdict) if kind.spec.has_own_labels else verdict
    return [(name, f"{name}:{label}") for name in kind.spec.readings]


def _chances(pushes: Sequence[Push]) -> dict[str, float]:
    parts: dict[str, list[float]] = defaultdict(list)
    for push in pushes:
        parts[push.option].append(push.log_odds)
    totals = {option: fsum(values) for option, values in parts.items()}
    largest = max(totals.values())
    odds = {option: exp(total - largest) for option, total in totals.items()}
    whole = fsum(odds.values())
    return {option: rounded(value / whole) for option, value in odds.items()}


def influences(
    pushes: Sequence[Push], label: str, rival: str, sides: tuple[str, str], kind: Kind
) -> list[Influence]:
    """The largest parts of the log-odds of `label` against `rival`. All the parts add up to them exactly."""
    parts: dict[tuple[str | None, str | None], list[float]] = defaultdict(list)
    keys: dict[tuple[str | None, str | None], set[str | None]] = defaultdict(set)
    for option, log_odds, key, source in pushes:
        if option in (label, rival):
            # One frame among hundreds moves nothing, so a detector is listed as a whole.
            place = (source, None if kind.spec.pools_sources else key)
            parts[place].append(log_odds if option == label else -log_odds)
            keys[place].add(key)
    effects = [(effect, place) for place, values in parts.items() if (effect := round(fsum(values), 6))]
    largest = nsmallest(_INFLUENCES_LISTED, effects, key=lambda each: (-abs(each[0]), str(each[1])))
    return [
        {
            "source": source,
            "key": key,
            "effect": effect,
            "detail": _detail(_subject(kind, source, key, len(keys[source, key])), effect, sides),
        }
        for effect, (source, key) in largest
    ]


def _subject(kind: Kind, source: str | None, key: str | None, judgments: int) -> str:
    if source is None:
        return "The base rate"
    origin = f" from {quoted(source)}" if source else ""
    if key is None:
        return f"The average of {amount(judgments, kind.spec.noun)}{origin}"
    return f"{kind.spec.noun.capitalize()} {quoted(key)}{origin}"


def _detail(subject: str, effect: float, sides: tuple[str, str]) -> str:
    favoured, other = sides if effect > 0 else sides[::-1]
    return f"{subject} favours {favoured} over {other}."
