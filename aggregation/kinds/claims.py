"""Claims: entailment votes SUPPORTED, contradiction REFUTED and neutral UNCERTAIN.

Entailment at 0.95 and 0.85 against neutral at 0.6 is SUPPORTED by a weighted vote of 1.8 / 2.4 = 0.75.
A tie for first place is UNCERTAIN, with the tied share as its confidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from aggregation.cases import Case, Edits, Evidence
from aggregation.explanations import explain_claim
from aggregation.kinds.mismatches import warn_of_mismatches
from aggregation.labels import VERDICTS, VOTE_OF, Kind
from aggregation.learning.model import Model
from aggregation.learning.prediction import predict
from aggregation.learning.signals import claim_signals
from aggregation.policy import LEARNED, Policy
from aggregation.result import Exclusion, Reason, Result
from aggregation.voting.assembly import assemble_labelled
from aggregation.voting.bayesian import posterior, verdict_prior
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift, too_unsure
from aggregation.voting.ruling import (
    ESTIMATORS,
    NO_PICK,
    Pick,
    Ruling,
    Strategy,
    can_decide,
    consensus,
    plurality,
)
from aggregation.voting.tally import Tally, least_reaching, reaches, tally_groups, tally_votes
from aggregation.voting.weights import confidence_or_one, evidence_factors

LABELS = VERDICTS[Kind.CLAIM]
SUPPORTED, REFUTED, UNCERTAIN = LABELS
VOTES: dict[str | None, str] = {label: verdict.value for label, verdict in VOTE_OF.items()}

_NEUTRAL = Objection(Reason.NEUTRAL, "It is neutral, and only evidence that supports or refutes is counted.")


def _clear_plurality(tally: Tally) -> Pick:
    pick = plurality(tally)
    return pick._replace(label=None) if pick.tie else pick


STRATEGIES = {
    "weighted_vote": Strategy("weight_share", _clear_plurality),
    "majority_vote": Strategy("vote_share", _clear_plurality),
    "confidence_threshold": Strategy("weight_share", _clear_plurality),
    "decisive_evidence": Strategy("weight_share", _clear_plurality),
    "strict_consensus": Strategy("mean_confidence", consensus),
}


class _Screen(NamedTuple):
    """The strategy that is really used on a claim, and which evidence it counts."""

    strategy: str
    minimum: float
    drops_neutral: bool = False
    fallback_from: str | None = None

    def objection(self, label: str, confidence: float) -> Objection | None:
        unsure = too_unsure(confidence, self.minimum)
        return unsure or (_NEUTRAL if self.drops_neutral and label == UNCERTAIN else None)


def _screen(policy: Policy, confidences: Iterable[float]) -> _Screen:
    strategy, minimum = cast(str, policy.strategy), policy.min_confidence or 0.0
    if strategy != "confidence_threshold":
        return _Screen(strategy, minimum, strategy == "decisive_evidence")
    high = max(minimum, policy.high_confidence)
    if any(reaches(confidence, high) for confidence in confidences):
        return _Screen(strategy, high)
    return _Screen("weighted_vote", minimum, fallback_from=strategy)


class ScreenedEvidence(NamedTuple):
    """A claim's evidence once it is screened."""

    screen: _Screen
    counted: list[Evidence]
    excluded: list[Exclusion]
    factors: list[float] | None

    def tally(self, *, weighted: bool) -> Tally:
        votes = [(VOTES[item.label], confidence_or_one(item.confidence)) for item in self.counted]
        return tally_votes(LABELS, votes, self.factors, weighted=weighted)


def _estimate(count: ScreenedEvidence, policy: Policy) -> Ruling:
    name, tally, weighed = count.screen.strategy, count.tally(weighted=False), count.tally(weighted=True)
    if not can_decide(weighed, policy):
        pick = NO_PICK
    elif name == LEARNED:
        pick = predict(cast(Model, policy.model), claim_signals(count.counted, count.factors), tally)
    else:
        pick = posterior(tally, weighed.weights, verdict_prior(policy, Kind.CLAIM))
    conflict = tally.in_conflict(SUPPORTED, REFUTED, policy.conflict_threshold)
    label = pick.label if pick.label and not pick.tie else UNCERTAIN
    return Ruling(name, ESTIMATORS[name], tally, pick, label, conflict)


def _rule(tally: Tally, screen: _Screen, policy: Policy) -> Ruling:
    strategy = STRATEGIES[screen.strategy]
    pick = strategy.pick(tally) if can_decide(tally, policy) else NO_PICK
    if strategy.pick is consensus:
        conflict = len(tally.voted_for()) > 1
    else:
        conflict = tally.in_conflict(SUPPORTED, REFUTED, policy.conflict_threshold)
    label = pick.label or UNCERTAIN
    return Ruling(screen.strategy, strategy.basis, tally, pick, label, conflict, screen.fallback_from)


def count_evidence(case: Case, policy: Policy, edits: Edits) -> ScreenedEvidence:
    evidence = [item for item in cast(Sequence[Evidence], case.judgments) if item.label]
    aside = set_aside(evidence, policy, edits)
    present = [item for item, objection in zip(evidence, aside, strict=True) if objection is None]
    screen = _screen(policy, (confidence_or_one(item.confidence) for item in present))
    objections = [
        objection or screen.objection(VOTES[item.label], confidence_or_one(item.confidence))
        for item, objection in zip(evidence, aside, strict=True)
    ]
    counted, excluded = sift(evidence, objections)
    return ScreenedEvidence(screen, counted, excluded, evidence_factors(counted, present, policy))


def aggregate_claim(case: Case, policy: Policy, edits: Edits) -> Result:
    count = count_evidence(case, policy, edits)
    if policy.strategy in ESTIMATORS:
        ruling = _estimate(count, policy)
    else:
        ruling = _rule(count.tally(weighted=STRATEGIES[count.screen.strategy].weighted), count.screen, policy)
    explanation = explain_claim(ruling, policy, count_reasons(count.excluded), count.factors)
    result = assemble_labelled(case, policy, ruling, excluded=count.excluded, explanation=explanation)
    return warn_of_mismatches(result, case.judgments, edits)


def rule_on_confidences(groups: Mapping[str, Sequence[float]], policy: Policy) -> tuple[Ruling, str]:
    """The ruling and its explanation for bare confidences, grouped under each of `LABELS`.

    With no keys to list and no sources to weigh, whole groups can be screened at once, which is much quicker.
    """
    screen = _screen(policy, (confidence for group in groups.values() for confidence in group))
    least = least_reaching(screen.minimum)
    kept = {label: [value for value in group if value >= least] for label, group in groups.items()}
    left_out: dict[str, int] = {}
    if unsure := sum(map(len, groups.values())) - sum(map(len, kept.values())):
        left_out[Reason.LOW_CONFIDENCE] = unsure
    if screen.drops_neutral and kept[UNCERTAIN]:
        left_out[Reason.NEUTRAL] = len(kept[UNCERTAIN])
        kept[UNCERTAIN] = []
    ruling = _rule(tally_groups(kept, weighted=STRATEGIES[screen.strategy].weighted), screen, policy)
    return ruling, explain_claim(ruling, policy, left_out, None)
