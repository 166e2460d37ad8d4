"""The strategy that needs no labels: a Dirichlet prior plus the weighted votes.

One supporting passage at 0.51, over a prior of one vote for each verdict, gives 1.51 / 3.51 = 43%, with a
90% credible interval from 8% to 83%.
"""

from collections.abc import Mapping
from math import fsum

from aggregation.labels import Labels
from aggregation.policy import Policy
from aggregation.voting.ruling import NO_PICK, Estimate, Pick
from aggregation.voting.tally import Tally, rounded, tally_groups

DEFAULT_PRIOR = 1.0

_TAILS = (0.05, 0.95)


def verdict_prior(policy: Policy, labels: Labels) -> dict[str, float]:
    return {labels.named(name) or name: weight for name, weight in sorted(policy.prior.items())}


def posterior(
    tally: Tally, weights: Mapping[str, float], prior: Mapping[str, float], *, unseen: float = 0.0
) -> Pick:
    """The label with the largest posterior mean. `unseen` is the prior weight of answers that nobody gave."""
    if not any(weights.values()):
        return NO_PICK
    parts = {label: (weight, prior.get(label, DEFAULT_PRIOR)) for label, weight in weights.items()}
    updated = tally_groups(parts, weighted=True)
    label = updated.leaders[0]
    own = updated.weights[label]
    rest = fsum([unseen, *(weight for other, weight in updated.weights.items() if other != label)])
    estimate = Estimate(interval=_interval(own, rest))
    return Pick(label, rounded(own / (own + rest)), tally.shares[label], len(updated.leaders) > 1, estimate)


def _interval(own: float, rest: float) -> tuple[float, float]:
    """One share of a Dirichlet follows a beta distribution."""
    from scipy.special import betaincinv  # Slow to load, and no other strategy needs it.

    if not rest:
        return 1.0, 1.0
    low, high = (round(float(betaincinv(own, rest, tail)), 6) for tail in _TAILS)
    return low, high
