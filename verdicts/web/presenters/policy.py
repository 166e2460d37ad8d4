"""A policy in words. Settings that do nothing for the project's kind or strategy are not listed."""

from collections.abc import Iterator

from aggregation.labels import Kind
from aggregation.policy import Policy
from verdicts.web.wording import JUDGMENT_NOUNS, counted, percent, words

_WEIGHTS_SHOWN = 8


def describe_policy(policy: Policy, kind: str) -> list[tuple[str, str]]:
    return [*_counting(policy, kind), *_doubting(policy, kind)]


def _counting(policy: Policy, kind: str) -> Iterator[tuple[str, str]]:
    yield "Strategy", words(policy.strategy or "")
    if policy.strategy == "ensemble":
        yield "Members", _factors({words(name): weight for name, weight in policy.ensemble.items()})
    if policy.strategy == "confidence_threshold":
        yield "High confidence", f"From {percent(policy.high_confidence)}"
    if policy.min_confidence and kind != Kind.QUESTION:
        yield "Left out", f"Under {percent(policy.min_confidence)} confidence"
    if policy.source_weights:
        yield "Source weights", _factors(policy.source_weights)
    if policy.half_life_days and kind == Kind.CLAIM:
        yield "Half-life", f"{policy.half_life_days:g} days"


def _doubting(policy: Policy, kind: str) -> Iterator[tuple[str, str]]:
    noun = JUDGMENT_NOUNS[kind]
    yield "Conflict", f"Two sides with {percent(policy.conflict_threshold)} or more each"
    yield "Conflict review", f"When the winner has under {percent(policy.review_below)}"
    yield "Thin evidence", f"Under {counted(policy.min_judgments, noun)}"
    if policy.min_evidence > 1:
        yield "Undecided", f"Under {counted(policy.min_evidence, noun)}"
    if kind == Kind.VIDEO:
        yield "Segment", f"{counted(policy.min_segment_frames, 'generated frame')} in a row"
        if policy.uncertain_below:
            yield "Uncertain", f"When the winner has under {percent(policy.uncertain_below)}"
    if policy.review_flags == Policy().review_flags:
        yield "Sent to review", "On any flag"
    else:
        yield "Sent to review", ", ".join(map(words, policy.review_flags)) or "Only by a person"


def _factors(weights: dict[str, float]) -> str:
    shown = ", ".join(f"{name} × {weight:g}" for name, weight in list(weights.items())[:_WEIGHTS_SHOWN])
    more = len(weights) - _WEIGHTS_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown
