"""Items: each judge on a panel votes for one of the user's own labels.

Two votes for `correct` against one for `incorrect` are `correct`, with a confidence of 2 / 3.
A tie goes to the label that comes first, so the order of the votes never matters.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from math import fsum
from operator import attrgetter
from typing import Annotated, Any, NamedTuple, cast

from pydantic import Field, PlainValidator, WithJsonSchema

from aggregation.cases import NO_EDITS, Case, Edits, Vote
from aggregation.errors import InvalidInput
from aggregation.explanations.estimates import budget_outcome, grounds
from aggregation.explanations.shared import (
    exclusions,
    headline,
    paragraph,
    shortfall,
    spoken,
    strength,
    weighting,
)
from aggregation.kinds.columns import LABEL_SYNONYMS, Columns
from aggregation.kinds.spec import KindSpec, Side
from aggregation.labels import Labels
from aggregation.learning.prediction import predict
from aggregation.learning.reliability import weigh_votes
from aggregation.learning.signals import NO_ANSWER, Signal, read_vote, relative
from aggregation.own_labels import in_order, label_key, own_labels
from aggregation.parsing.case import CaseInput, JudgmentInput
from aggregation.parsing.fields import Fraction, Label, Text, read_fields
from aggregation.parsing.scores import LabelOrder
from aggregation.policy import BAYESIAN, LEARNED, MAX_LABELS, RELIABILITY, Policy
from aggregation.result import Exclusion, Reason, Result
from aggregation.text import quote
from aggregation.voting.assembly import assemble_labelled
from aggregation.voting.bayesian import DEFAULT_PRIOR, posterior
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift, too_unsure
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
from aggregation.voting.tally import Tally, reaches, tally_groups, tally_votes
from aggregation.voting.weights import confidence_or_one, source_factors
from aggregation.wording import amount, excerpt, listing, percent, quoted

STRATEGIES = Strategies[Callable[[Tally], Pick]]()

_ABSTAINED = Objection(Reason.ABSTAINED, "It gives no label.")
_LABELS_NAMED = 5
# Every item of a project has the same few labels.
_in_order = lru_cache(maxsize=1024)(in_order)
_quoted = lru_cache(maxsize=1024)(quoted)
_error_of = attrgetter("error")
_GRADE = re.compile(r"-?[0-9]+")


class ItemInput(CaseInput):
    gold: Label | None = Field(None, description="The known right verdict or answer.")
    fields: Annotated[
        dict[str, str] | None,
        PlainValidator(read_fields),
        WithJsonSchema({"type": "object", "additionalProperties": {"type": "string"}}),
    ] = Field(None, description="An item's named texts, which a reviewer reads in this order.")


class VoteInput(JudgmentInput):
    """One judge's view of an item. It needs a `label`, `scores` or an `error`."""

    label: Label | None = Field(None, description="A blank one is an abstention.")
    confidence: Fraction | None = None
    scores: dict[Label, Fraction] | None = Field(None, max_length=1_000, description="Scores by label.")
    reasoning: Text | None = None
    error: Text | None = Field(None, description="Why the judge failed. Such a vote is not counted.")

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Vote:
        label, confidence, scores = self.label or "", self.confidence, self.scores or None
        if scores:
            # Scores that cannot choose are an abstention.
            best = [name for name, score in scores.items() if score == max(scores.values())]
            label = label or (best[0] if len(best) == 1 else "")
            own = (score for name, score in scores.items() if label_key(name) == label_key(label))
            confidence = next(own, None) if confidence is None else confidence
        elif not label and not self.error and "label" not in self.model_fields_set:
            raise InvalidInput.at("label", "is required: a vote needs a label, scores or an error")
        return Vote(
            label,
            confidence,
            scores,
            self.reasoning or "",
            self.error or "",
            key,
            self.source or "",
            metadata,
        )


@STRATEGIES.add("vote_share", "Each judge has one vote. A tie goes to the label that comes first.")
def majority_vote(tally: Tally) -> Pick:
    return plurality(tally)


@STRATEGIES.add("weight_share", "Each judge votes with its confidence, and the heaviest label wins.")
def weighted_vote(tally: Tally) -> Pick:
    return plurality(tally)


@STRATEGIES.add("mean_confidence", "All judges must agree. Any dissent leaves the item without a verdict.")
def unanimous(tally: Tally) -> Pick:
    return consensus(tally)


@STRATEGIES.add("vote_share", "The middle vote on the scale wins. The labels must be a scale.")
def median(tally: Tally) -> Pick:
    half = fsum(tally.weights.values()) / 2
    running = zip(tally.weights, accumulate(tally.weights.values()), strict=True)
    label, so_far = next((label, so_far) for label, so_far in running if reaches(so_far / half, 1.0))
    return Pick(label, tally.shares[label], tally.shares[label], tie=reaches(half / so_far, 1.0))


def labels_under(policy: Policy) -> Labels:
    return own_labels(policy.labels, tuple(policy.aliases.items()))


class Panel(NamedTuple):
    """An item's votes once they are read. `labels` are the policy's, or else those of the counted votes."""

    labels: Sequence[str]
    counted: list[Vote]
    # The label that each of those is counted for.
    cast_for: list[str]
    excluded: list[Exclusion]
    factors: list[float] | None

    def tally(self, *, weighted: bool) -> Tally:
        stated = [vote.confidence for vote in self.counted]
        if self.factors is None and len(self.labels) <= MAX_LABELS and stated.count(None) == len(stated):
            # The usual panel gives only labels, which need only counting.
            return tally_groups(
                {each: [1.0] * self.cast_for.count(each) for each in self.labels}, weighted=weighted
            )
        votes = list(zip(self.cast_for, map(confidence_or_one, stated), strict=True))
        return tally_votes(self.labels, votes, self.factors, weighted=weighted)

    def spelled(self, written: str | None, policy: Policy) -> str | None:
        """A gold or a prior's name, as this item's verdict would spell it."""
        if not written or (label := labels_under(policy).named(written)) is None:
            return written
        if label in self.labels:
            return label
        return next((each for each in self.labels if label_key(each) == label_key(label)), label)


def read_labels(votes: Sequence[Vote], policy: Policy) -> dict[str, str | None]:
    """The label that each written one stands for. Without a list, the commonest spelling stands for the rest."""
    labels = labels_under(policy)
    read = {written: labels.named(written) for written in {vote.label for vote in votes}}
    if labels or len({label_key(label or "") for label in read.values()}) == len(set(read.values())):
        return read
    counts = Counter(label for vote in votes if (label := read[vote.label]))
    usual = {
        label_key(label): label for label in sorted(sorted(counts, reverse=True), key=counts.__getitem__)
    }
    return {written: label and usual[label_key(label)] for written, label in read.items()}


def count_votes(case: Case, policy: Policy, edits: Edits) -> Panel:
    votes = cast("Sequence[Vote]", case.judgments)
    read, minimum = read_labels(votes, policy), policy.min_confidence
    objections = set_aside(votes, policy, edits)
    if minimum or not all(read.values()) or any(map(_error_of, votes)):
        paired = zip(votes, objections, strict=True)
        objections = [aside or _objection(vote, read[vote.label], minimum) for vote, aside in paired]
    counted, excluded = sift(votes, objections)
    cast_for = cast("list[str]", [read[vote.label] for vote in counted])
    labels = policy.labels or _in_order(frozenset(cast_for))
    return Panel(labels, counted, cast_for, excluded, source_factors(counted, policy))


def _objection(vote: Vote, label: str | None, minimum: float | None) -> Objection | None:
    if vote.error:
        return Objection(Reason.JUDGE_ERROR, f"The judge failed: {excerpt(vote.error, 200)}")
    if not vote.label:
        return _ABSTAINED
    if label is None:
        return Objection(Reason.UNKNOWN_LABEL, f"{quoted(vote.label)} is not one of the labels.")
    return too_unsure(confidence_or_one(vote.confidence), minimum or 0.0)


def aggregate_item(case: Case, policy: Policy, edits: Edits) -> Result:
    panel = count_votes(case, policy, edits)
    ruling = _rule(panel, policy)
    explanation = _explain(ruling, policy, count_reasons(panel.excluded), panel.factors)
    result = assemble_labelled(case, policy, ruling, excluded=panel.excluded, explanation=explanation)
    if case.gold is not None:
        result["correct"] = ruling.label == panel.spelled(case.gold, policy)
    return result


def _pattern(case: Case) -> tuple[str, ...] | None:
    votes = cast("Sequence[Vote]", case.judgments)
    labels = [vote.label for vote in votes if vote.confidence is None and not vote.error]
    return tuple(sorted(labels)) if len(labels) == len(votes) else None


def _rule(panel: Panel, policy: Policy) -> Ruling:
    name = cast(str, policy.strategy)
    basis = ESTIMATORS.get(name) or STRATEGIES[name].basis
    tally = panel.tally(weighted=name in STRATEGIES and STRATEGIES[name].weighted)
    if not can_decide(tally, policy):
        pick = NO_PICK
    elif name == LEARNED:
        pick = predict(policy, _signals(panel, policy), tally, {each: each for each in panel.labels})
    elif name == RELIABILITY:
        votes = zip(panel.counted, panel.cast_for, strict=True)
        pick = weigh_votes(policy, votes, panel.factors, tally, {each: each for each in panel.labels})
    elif name == BAYESIAN:
        prior = {panel.spelled(label, policy) or "": votes for label, votes in sorted(policy.prior.items())}
        unseen = 0.0 if policy.labels else DEFAULT_PRIOR
        pick = posterior(tally, panel.tally(weighted=True).weights, prior, unseen=unseen)
    else:
        pick = STRATEGIES[name].choose(tally)
    conflict = len(tally.voted_for()) > 1 if name == "unanimous" else _in_conflict(tally, policy)
    return Ruling(name, basis, tally, pick, pick.label, conflict)


def _in_conflict(tally: Tally, policy: Policy) -> bool:
    """On a scale it takes two labels two or more steps apart, with enough votes at or beyond each."""
    shares, threshold = tally.shares, policy.conflict_threshold
    if len(voted := [label for label, share in shares.items() if share]) < 2:
        return False
    if not policy.ordered:
        return reaches(sorted(shares.values())[-2], threshold)
    steps = _steps(list(shares), policy)
    low, high = (
        next(
            (
                steps[label]
                for label, so_far in zip(end, accumulate(map(shares.__getitem__, end)), strict=True)
                if reaches(so_far, threshold)
            ),
            0,
        )
        for end in (voted, voted[::-1])
    )
    return high - low >= 2


def _steps(labels: Sequence[str], policy: Policy) -> dict[str, int]:
    """Each label's place on the scale. With no list, a grade that nobody gave still lies between its neighbours."""
    are_grades = not policy.labels and all(_GRADE.fullmatch(label) for label in labels)
    return {label: int(label) if are_grades else place for place, label in enumerate(labels)}


def _explain(ruling: Ruling, policy: Policy, left_out: Mapping[str, int], factors: list[float] | None) -> str:
    tally = ruling.tally
    voted = sorted(tally.voted_for(), key=tally.count, reverse=True)
    counts = [f"{tally.count(label)} for {_quoted(label)}" for label in voted[:_LABELS_NAMED]]
    if others := voted[_LABELS_NAMED:]:
        counts.append(f"{sum(map(tally.count, others))} for {amount(len(others), 'other label')}")
    sides = [
        f"{percent(tally.shares[label])} for {_quoted(label)}"
        for label in voted[: _LABELS_NAMED if ruling.conflict else 0]
    ]
    return paragraph(
        headline(_quoted(ruling.label), ruling)
        if ruling.label
        else f"No label was chosen by {spoken(ruling.strategy)}.",
        f"Based on {amount(tally.counted, 'vote')}: {listing(counts)}." if counts else "",
        exclusions(ruling, left_out, "vote"),
        weighting(factors),
        shortfall(ruling, policy, "vote") or _outcome(ruling),
        *grounds(ruling, policy),
        f"WARNING: Conflicting votes, with {listing(sides)}." if sides else "",
        strength(ruling, policy, "vote", "gather more votes before relying on this"),
        budget_outcome(ruling, policy),
    )


def _outcome(ruling: Ruling) -> str:
    if ruling.pick.tie and not ruling.pick.estimate:
        if ruling.strategy == "median":
            return "The two middle votes differ, and such a tie goes to the lower."
        return "First place is tied, and it goes to the label that comes first."
    if ruling.strategy == "unanimous" and ruling.tally.counted:
        return (
            "The counted votes unanimously agree."
            if ruling.label
            else "There is disagreement, and this strategy allows none."
        )
    return ""


def _signals(panel: Panel, policy: Policy) -> Iterable[Signal]:
    """On a scale, a vote also speaks for the grades `near` its own. `unseen` stands for all other labels."""
    weights = relative(panel.factors, len(panel.counted))
    whole = fsum(weights) + 1
    if not policy.labels:
        yield Signal(NO_ANSWER, {"unseen": 1.0})
    yield from (Signal(label, {"base": 1.0}) for label in panel.labels)
    nearness = _nearness(panel, policy) if policy.ordered else {}
    for vote, label, weight in zip(panel.counted, panel.cast_for, weights, strict=True):
        say = weight / whole
        readings = {label: {"vote": say}}
        if vote.confidence is not None:
            readings[label] = read_vote(say, 1.0, vote.confidence)
            del readings[label]["presence"]
        for name, score in (vote.scores or {}).items():
            if (other := panel.spelled(name, policy)) and other != label and other in panel.labels:
                readings[other] = {"score": say * score}
        for other, near in nearness.get(label, ()):
            readings.setdefault(other, {})["near"] = say * near
        for option, read in readings.items():
            yield Signal(option, read, vote.key, vote.source)


def _nearness(panel: Panel, policy: Policy) -> dict[str, list[tuple[str, float]]]:
    """From 1 for a grade itself, down to 0 at three steps from it, or up to eight on a long scale."""
    steps, reach = _steps(panel.labels, policy), min(max(len(policy.labels or ()) // 3, 3), 8)
    return {
        label: [
            (other, near) for other in steps if (near := 1 - abs(steps[other] - steps[label]) / reach) > 0
        ]
        for label in set(panel.cast_for)
    }


def _lesson(case: Case, policy: Policy) -> tuple[Iterable[Signal], list[str]] | None:
    """A gold that has been taken off the list teaches nothing about the labels that are on it."""
    panel = count_votes(case, policy, NO_EDITS)
    gold = panel.spelled(case.gold, policy) or NO_ANSWER
    if not panel.counted or (policy.labels and case.gold is not None and gold not in policy.labels):
        return None
    return _signals(panel, policy), [gold]


def _sides(case: Case, policy: Policy) -> list[Side]:
    votes = cast(Sequence[Vote], case.judgments)
    read, gold = read_labels(votes, policy), label_key(labels_under(policy).named(case.gold or "") or "")
    sides = ((vote.source, None if vote.error else read[vote.label]) for vote in votes)
    return [Side(source, label, label is not None and label_key(label) == gold) for source, label in sides]


def _check(policy: Policy) -> None:
    if policy.strategy == "median" and not policy.ordered:
        raise InvalidInput.at("strategy", f"{quote('median')} needs labels that are a scale; set ordered")


COLUMNS = Columns(
    of_case="id item gold",
    of_judgment="label confidence source reasoning error key",
    synonyms=LABEL_SYNONYMS
    | {"item": "item text", "source": "judge, annotator, rater", "reasoning": "reason, explanation"},
    text_names=(
        "text",
        "question",
        "prompt",
        "query",
        "input",
        "instruction",
        "claim",
        "post",
        "content",
    ),
    voting=("label", "error"),
    two_faced="label",
    other_votes=(),
    unused_options={"targets", "label_order", "score_as", "date_order", "label_numbers", "lists"},
)
SPEC = KindSpec(
    list_name="votes",
    noun="vote",
    shape=VoteInput,
    columns=COLUMNS,
    bare_judgment=lambda value: {"label": value},
    case_shape=ItemInput,
    labels=Labels(named=own_labels(None, ()).named),
    own_labels=labels_under,
    keyed_by_source=True,
    check_policy=_check,
    strategies=STRATEGIES.meanings(),
    aggregate=aggregate_item,
    pattern=_pattern,
    sides=_sides,
    readings=("base", "unseen", "vote", "near", "score", "log_odds"),
    lesson=_lesson,
    settings=("min_confidence", "labels", "aliases", "ordered", "label_descriptions"),
)
