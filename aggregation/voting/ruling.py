"""What a strategy makes of a tally, and the strategies that the kinds share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from aggregation.policy import BAYESIAN, LEARNED, RELIABILITY, Policy
from aggregation.result import Basis, Failure, Influence
from aggregation.voting.tally import Tally, reaches


class Estimate(NamedTuple):
    """What the fitted and Bayesian strategies know beyond their choice."""

    probability: float | None = None
    influences: Sequence[Influence] = ()
    # The probability that none of a question's answers is right.
    none_right: float = 0.0
    # With error costs: the expected cost of the verdict, and the likelier one that they passed over.
    cost: float | None = None
    likelier: str | None = None
    interval: tuple[float, float] | None = None
    # What the confidence means, if not what it usually does under this strategy.
    basis: Basis | None = None


class Pick(NamedTuple):
    """A strategy's choice. Without a `label`, it could not choose."""

    label: str | None
    confidence: float | None
    # The winner's share, which says whether a conflict is close enough for review.
    share: float
    tie: bool = False
    estimate: Estimate | None = None


NO_PICK = Pick(None, 0.0, 0.0)
# The strategies that need more than a tally, with what their confidence means.
ESTIMATORS: dict[str, Basis] = {
    BAYESIAN: "posterior_mean",
    LEARNED: "probability",
    RELIABILITY: "weight_share",
}
_ESTIMATOR_MEANINGS = {
    BAYESIAN: "A prior plus the weighted votes, with an interval that is wide when there is little to go on.",
    LEARNED: "A model fitted on your decisions gives a probability. Until there is one, the plain vote.",
    RELIABILITY: "Judges weigh what their agreement with each other earns them. It needs no labels, but a few beat it.",
}
Choose = TypeVar("Choose", bound=Callable[..., object])


class Strategy(NamedTuple, Generic[Choose]):
    """`basis` says what its confidence means."""

    basis: Basis
    choose: Choose
    meaning: str = ""
    needs_scores: bool = False

    @property
    def weighted(self) -> bool:
        return self.basis == "weight_share"


class Strategies(dict[str, Strategy[Choose]]):
    """A kind's strategies, each under the name of its function. The first is the default."""

    def add(
        self, basis: Basis, meaning: str = "", *, needs_scores: bool = False
    ) -> Callable[[Choose], Choose]:
        def register(choose: Choose) -> Choose:
            self[choose.__name__] = Strategy(basis, choose, meaning, needs_scores)
            return choose

        return register

    def meanings(self) -> dict[str, str]:
        return {name: each.meaning for name, each in self.items()} | _ESTIMATOR_MEANINGS


@dataclass(slots=True)
class Ruling:
    """A decided case, before it is flagged and put into words."""

    strategy: str
    basis: Basis
    tally: Tally
    pick: Pick
    # The verdict as the tally names it: None for a question with no answer, or an item with no label.
    label: str | None
    conflict: bool
    fallback_from: str | None = None
    error: Failure | None = None
    # A question's answer was picked out of sentences that differ, and no candidate stated it.
    guessed: bool = False

    def __post_init__(self) -> None:
        if self.pick.estimate and self.pick.estimate.basis:
            self.basis = self.pick.estimate.basis

    @property
    def probability(self) -> float | None:
        return self.pick.estimate.probability if self.pick.estimate else None

    @property
    def cost(self) -> float | None:
        return self.pick.estimate.cost if self.pick.estimate else None

    def is_risky(self, policy: Policy) -> bool:
        """Its risk is the expected cost of clearing it, which without costs is the chance that it is wrong."""
        if self.probability is None:
            return True
        return not reaches(policy.max_risk, 1 - self.probability if self.cost is None else self.cost)


def can_decide(tally: Tally, policy: Policy) -> bool:
    return bool(tally.leaders) and tally.counted >= policy.min_evidence


def plurality(tally: Tally) -> Pick:
    """The label with the most weight, with its share as the confidence. A tie goes to the first label."""
    label = tally.leaders[0]
    share = tally.shares[label]
    return Pick(label, share, share, len(tally.leaders) > 1)


def consensus(tally: Tally) -> Pick:
    """The label that all judgments have, with their mean confidence. One dissenter, and there is none."""
    labels = tally.voted_for()
    return Pick(labels[0], tally.mean_confidence(), 1.0) if len(labels) == 1 else NO_PICK
