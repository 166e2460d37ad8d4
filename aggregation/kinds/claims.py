"""Claims: entailment votes SUPPORTED, contradiction REFUTED and neutral UNCERTAIN.

Entailment at 0.95 and 0.85 against neutral at 0.6 is SUPPORTED by a weighted vote of 1.8 / 2.4 = 0.75.
A tie for first place is UNCERTAIN, with the tied share as its confidence.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from math import fsum, inf
from operator import attrgetter
from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit

from pydantic import Field, SkipValidation

from aggregation.cases import NO_EDITS, Case, Edits, Evidence
from aggregation.errors import InvalidInput
from aggregation.explanations.claims import explain_claim
from aggregation.frozen import maker_of
from aggregation.kinds.columns import LABEL_SYNONYMS, Columns
from aggregation.kinds.spec import KindSpec, Side
from aggregation.labels import CLAIM_LABELS as LABELS
from aggregation.labels import VOTE_OF, NLILabel, nli_label
from aggregation.learning.prediction import predict
from aggregation.learning.reliability import weigh_votes
from aggregation.learning.signals import Signal, peaks_of, read_vote, relative
from aggregation.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from aggregation.parsing.case import NEEDS_A_LABEL, JudgmentInput
from aggregation.parsing.fields import Fraction, Moment, Text, TextOrNumber
from aggregation.parsing.scores import LabelOrder, read_label, read_scores, top_score
from aggregation.policy import LEARNED, RELIABILITY, Policy
from aggregation.result import Exclusion, Reason, Result
from aggregation.voting.assembly import assemble_labelled
from aggregation.voting.bayesian import posterior, verdict_prior
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift, too_unsure
from aggregation.voting.mismatches import warn_of_mismatches
from aggregation.voting.ruling import (
    ESTIMATORS,
    NO_PICK,
    Pick,
    Ruling,
    Strategies,
    can_decide,
    consensus,
    plurality,
)
from aggregation.voting.tally import Tally, least_reaching, reaches, tally_groups, tally_votes
from aggregation.voting.weights import confidence_or_one, evidence_factors

SUPPORTED, REFUTED, UNCERTAIN = LABELS
VOTES: dict[str | None, str] = {label: verdict.value for label, verdict in VOTE_OF.items()}
STRATEGIES = Strategies[Callable[[Tally], Pick]]()

_NEUTRAL = Objection(Reason.NEUTRAL, "It is neutral, and only evidence that supports or refutes is counted.")
_PLAIN_FIELDS = frozenset(("label", "confidence", "text", "source"))
_PLAIN_LABELS = {
    name: nli_label(name)
    for usual in (*VOTE_OF, *LABELS, "supports", "refutes")
    for name in (usual.lower(), usual.upper(), usual.title())
}
_scores_of = attrgetter("scores")
_evidence = maker_of(Evidence)


class EvidenceInput(JudgmentInput):
    """A passage judged against the claim. It needs a `label` or `scores`, or in a project with a judge, `text`."""

    label: TextOrNumber | None = Field(
        None, description="entailment, contradiction or neutral, by any usual name."
    )
    confidence: Fraction | None = None
    scores: SkipValidation[dict[str, Any] | list[Any] | None] = Field(
        None, description="Scores by label name."
    )
    text: Text | None = None
    url: Text | None = None
    published_at: Moment = None

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Evidence:
        scores = None if self.scores is None else read_scores(self.scores, order) or None
        label: NLILabel | None
        confidence: float | None
        if self.label:
            label = read_label(self.label, order)
            confidence = scores.get(label) if scores and self.confidence is None else self.confidence
        elif scores:
            label, confidence = top_score(scores)
        elif self.confidence is None and self.text and self.text.strip():
            label = confidence = None
        else:
            raise InvalidInput.at("label", NEEDS_A_LABEL)
        text, url, source = self.text or "", self.url or "", self.source or _host(self.url)
        return _evidence(label, confidence, scores, text, url, self.published_at, key, source, metadata)

    @staticmethod
    def plain_value(data: dict[str, Any], key: str) -> Evidence | None:
        if not _PLAIN_FIELDS.issuperset(data):
            return None
        name, confidence = data.get("label"), data.get("confidence")
        text, source = data.get("text", ""), data.get("source", "")
        if (
            type(name) is type(text) is type(source) is str
            and (label := _PLAIN_LABELS.get(name))
            and (confidence is None or (type(confidence) is float and 0.0 <= confidence <= 1.0))
            and (not text or (len(text) <= MAX_TEXT_LENGTH and text.isprintable()))
            and (not source or (len(source) <= MAX_NAME_LENGTH and source.isprintable()))
        ):
            return _evidence(label, confidence, None, text, "", None, key, source, {})
        return None


def _host(url: str | None) -> str:
    try:
        return (urlsplit(url).hostname or "")[:MAX_NAME_LENGTH] if url else ""
    except ValueError:
        return ""


@STRATEGIES.add("weight_share", "Each passage votes with its confidence, and the heaviest side wins.")
def weighted_vote(tally: Tally) -> Pick:
    pick = plurality(tally)
    return pick._replace(label=None) if pick.tie else pick


@STRATEGIES.add("vote_share", "Each passage has one vote, however sure the model was.")
def majority_vote(tally: Tally) -> Pick:
    return weighted_vote(tally)


@STRATEGIES.add("weight_share", "Only passages of high confidence vote, unless there are none.")
def confidence_threshold(tally: Tally) -> Pick:
    return weighted_vote(tally)


@STRATEGIES.add("weight_share", "A weighted vote without the neutral passages. It suits search results.")
def decisive_evidence(tally: Tally) -> Pick:
    return weighted_vote(tally)


@STRATEGIES.add("mean_confidence", "All passages must agree. Any dissent makes the claim uncertain.")
def strict_consensus(tally: Tally) -> Pick:
    return consensus(tally)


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
        if self.factors is None:
            groups: dict[str, list[float]] = {SUPPORTED: [], REFUTED: [], UNCERTAIN: []}
            for item in self.counted:
                groups[VOTES[item.label]].append(1.0 if item.confidence is None else item.confidence)
            return tally_groups(groups, weighted=weighted)
        votes = [(VOTES[item.label], confidence_or_one(item.confidence)) for item in self.counted]
        return tally_votes(LABELS, votes, self.factors, weighted=weighted)


def _estimate(count: ScreenedEvidence, policy: Policy) -> Ruling:
    name, tally, weighed = count.screen.strategy, count.tally(weighted=False), count.tally(weighted=True)
    if not can_decide(weighed, policy):
        pick = NO_PICK
    elif name == LEARNED:
        pick = predict(policy, claim_signals(count.counted, count.factors), tally)
    elif name == RELIABILITY:
        pick = weigh_votes(
            policy, ((item, VOTES[item.label]) for item in count.counted), count.factors, tally
        )
    else:
        pick = posterior(tally, weighed.weights, verdict_prior(policy, LABELS))
    conflict = tally.in_conflict(SUPPORTED, REFUTED, policy.conflict_threshold)
    label = pick.label if pick.label and not pick.tie else UNCERTAIN
    return Ruling(name, ESTIMATORS[name], tally, pick, label, conflict)


def _rule(tally: Tally, screen: _Screen, policy: Policy) -> Ruling:
    strategy = STRATEGIES[screen.strategy]
    pick = strategy.choose(tally) if can_decide(tally, policy) else NO_PICK
    if strategy.choose is strict_consensus:
        conflict = len(tally.voted_for()) > 1
    else:
        conflict = tally.in_conflict(SUPPORTED, REFUTED, policy.conflict_threshold)
    label = pick.label or UNCERTAIN
    return Ruling(screen.strategy, strategy.basis, tally, pick, label, conflict, screen.fallback_from)


def count_evidence(case: Case, policy: Policy, edits: Edits) -> ScreenedEvidence:
    evidence = [item for item in cast("Sequence[Evidence]", case.judgments) if item.label]
    aside = set_aside(evidence, policy, edits)
    present = sift(evidence, aside)[0]
    screen = _screen(policy, (confidence_or_one(item.confidence) for item in present))
    # Most passages are plainly sure enough, and need not be put to the screen.
    beyond = inf if screen.drops_neutral else screen.minimum
    objections = [
        objection
        if objection or (item.confidence or 0.0) >= beyond
        else screen.objection(VOTES[item.label], confidence_or_one(item.confidence))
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
    if not policy.explains:
        return assemble_labelled(case, policy, ruling, excluded=count.excluded, explanation="")
    explanation = explain_claim(ruling, policy, count_reasons(count.excluded), count.factors)
    result = assemble_labelled(case, policy, ruling, excluded=count.excluded, explanation=explanation)
    return warn_of_mismatches(result, filter(_scores_of, case.judgments), edits)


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


def claim_signals(evidence: Sequence[Evidence], factors: Sequence[float] | None) -> Iterator[Signal]:
    """`peak` is the strongest passage's score, since one that settles a claim outweighs many that are off topic."""
    weights = relative(factors, len(evidence))
    whole = fsum(weights) + 1
    spreads = [_passage_scores(item) for item in evidence]
    votes = [VOTES[item.label] for item in evidence]
    for option in LABELS:
        yield Signal(option, {"base": 1.0})
        peaks = peaks_of([spread[option] * weight for spread, weight in zip(spreads, weights, strict=True)])
        for item, side, spread, weight, peak in zip(evidence, votes, spreads, weights, peaks, strict=True):
            vote = confidence_or_one(item.confidence) if side == option else 0.0
            readings = read_vote(weight / whole, vote, spread[option])
            readings["peak"] = peak
            yield Signal(option, readings, item.key, item.source)


def _passage_scores(item: Evidence) -> dict[str, float]:
    """By verdict. Labels that have no score share what the others leave."""
    given = item.scores or {str(item.label): confidence_or_one(item.confidence)}
    rest = max(1 - fsum(given.values()), 0.0) / max(len(VOTE_OF) - len(given), 1)
    return {verdict: given.get(label, rest) for label, verdict in VOTE_OF.items()}


def _lesson(case: Case, policy: Policy) -> tuple[Iterable[Signal], list[str]] | None:
    _, evidence, _, factors = count_evidence(case, policy, NO_EDITS)
    return (claim_signals(evidence, factors), [case.gold or ""]) if evidence else None


def _sides(case: Case, policy: Policy) -> list[Side]:
    votes = ((item.source, VOTES[item.label]) for item in cast(Sequence[Evidence], case.judgments))
    return [
        Side(source, None, False) if vote == UNCERTAIN else Side(source, vote, vote == case.gold)
        for source, vote in votes
    ]


COLUMNS = Columns(
    of_case="id claim gold",
    of_judgment="evidence label confidence entailment neutral contradiction source url published_at key",
    of_row="evidence url published_at",
    synonyms=LABEL_SYNONYMS
    | {
        "id": "claim id",
        "claim": "claim text, statement, hypothesis",
        "evidence": "evidence text, passage, premise, snippet",
        "label": "nli label, nli, stance, prediction, predicted label, pred, verdict",
        "entailment": "entailment score, entailment prob, p entailment, scores entailment",
        "neutral": "neutral score, neutral prob, p neutral, scores neutral",
        "contradiction": "contradiction score, contradiction prob, p contradiction, scores contradiction",
        "source": "publisher",
        "url": "link, source url, evidence url",
        "published_at": "published, published date, publication date, date published, published on, date",
        "key": "evidence id",
    },
    judgment_text="evidence",
    voting=("label", "entailment", "contradiction"),
    two_faced="label",
    other_votes=("entailment", "neutral", "contradiction"),
    doubtful=dict.fromkeys(("score", "probability", "prob"), "confidence"),
    numberings=(
        ("refutes", "supports"),
        ("supports", "refutes"),
        *permutations(("supports", "neutral", "refutes")),
    ),
    unused_options={"targets", "source", "lists"},
)
SPEC = KindSpec(
    list_name="evidence",
    noun="passage",
    shape=EvidenceInput,
    columns=COLUMNS,
    labels=LABELS,
    strategies=STRATEGIES.meanings(),
    aggregate=aggregate_claim,
    sides=_sides,
    readings=("base", "presence", "vote", "score", "log_odds", "peak"),
    lesson=_lesson,
    settings=("min_confidence", "half_life_days", "high_confidence"),
    min_confidence=0.5,
    on_a_tie=UNCERTAIN,
)
