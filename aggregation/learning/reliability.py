"""The reliability strategy: a vote in which each source weighs what its agreement with the others has earned it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import cast

from aggregation.cases import Judgment
from aggregation.learning.model import Model, Unlabelled
from aggregation.learning.prediction import Push, influences, weights_for
from aggregation.policy import Policy
from aggregation.voting.ruling import Estimate, Pick, plurality
from aggregation.voting.tally import Tally, rounded
from aggregation.wording import quoted


def weigh_votes(
    policy: Policy,
    votes: Iterable[tuple[Judgment, str]],
    factors: Sequence[float] | None,
    tally: Tally,
    spellings: Mapping[str, str] | None = None,
) -> Pick:
    """Nothing has checked these weights against the truth.

    So a verdict that overrules the plain vote has only its share of the votes as its confidence. That is under a
    half, which sends it to a person.
    """
    model = cast(Model, policy.model)
    pushes = _pushes(model, list(votes), factors)
    weights: dict[str, list[float]] = defaultdict(list)
    for push in pushes:
        weights[push.option].append(push.log_odds)
    if not (whole := fsum(push.log_odds for push in pushes)):
        return plurality(tally)
    options = [option for option in tally.shares if option in weights]
    base = {option: weights_for(model, None, option)["base"] for option in options}
    totals = {option: round(fsum([base[option], *weights[option]]), 9) for option in options}
    label, *rivals = sorted(options, key=totals.__getitem__, reverse=True)
    overrules = label not in tally.leaders
    estimate = Estimate(basis="vote_share" if overrules else None)
    if rivals and policy.explains:
        pushes += [Push(option, odds, None, None) for option, odds in base.items()]
        one, other = (quoted(spellings[each]) if spellings else each for each in (label, rivals[0]))
        estimate = estimate._replace(
            influences=influences(pushes, label, rivals[0], (one, other), model.kind)
        )
    confidence = tally.shares[label] if overrules else rounded(fsum(weights[label]) / whole)
    tie = bool(rivals) and totals[rivals[0]] == totals[label]
    return Pick(label, confidence, tally.shares[label], tie, estimate)


def _pushes(
    model: Model, votes: Sequence[tuple[Judgment, str]], factors: Sequence[float] | None
) -> list[Push]:
    """A source's judgments share one voice, and so do those of sources that copy each other."""
    speaker = {source: group[0] for group in cast(Unlabelled, model.unlabelled).copies for source in group}
    undecided = model.kind.spec.labels.undecided
    sharing = Counter(speaker.get(each.source, each.source) for each, option in votes if option != undecided)
    sharing[""] = 1
    largest = max(factors) if factors else 1.0
    pushes = []
    for (judgment, option), factor in zip(votes, factors or [1.0] * len(votes), strict=True):
        if option != undecided:
            source = judgment.source
            weight = max(weights_for(model, source if source in model.sources else None, option)["vote"], 0.0)
            say = factor / largest / sharing[speaker.get(source, source)]
            pushes.append(Push(option, weight * say, judgment.key, source))
    return pushes
