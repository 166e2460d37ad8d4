"""The explanation of a video's verdict."""

from collections.abc import Mapping, Sequence

from aggregation.explanations.estimates import budget_outcome, grounds
from aggregation.explanations.shared import exclusions, headline, paragraph, shortfall, strength, weighting
from aggregation.labels import VIDEO_LABELS
from aggregation.policy import Policy
from aggregation.result import Segment
from aggregation.voting.ruling import Ruling
from aggregation.wording import amount, listing, percent, quoted

_AI_GENERATED, _AUTHENTIC, _UNCERTAIN = VIDEO_LABELS


def explain_video(
    ruling: Ruling,
    policy: Policy,
    left_out: Mapping[str, int],
    factors: Sequence[float] | None,
    hidden_segments: Sequence[Segment],
) -> str:
    tally = ruling.tally
    counts = ", ".join(f"{tally.count(label)} {label}" for label in tally.shares)
    # A mean says how sure the detectors were, however much they disagreed.
    about = " from the detectors" if ruling.basis == "mean_confidence" else " in the vote"
    return paragraph(
        headline(ruling.label, ruling),
        f"Based on {amount(tally.counted, 'frame')}: {counts}.",
        exclusions(ruling, left_out, "frame"),
        weighting(factors),
        shortfall(ruling, policy, "frame") or _outcome(ruling),
        *grounds(ruling, policy),
        _too_close(ruling, policy),
        _conflict(ruling) if ruling.conflict else "",
        _segments(hidden_segments) if hidden_segments else "",
        strength(
            ruling,
            policy,
            "frame",
            "gather more frames or try another detector",
            about="" if ruling.pick.estimate else about,
        ),
        budget_outcome(ruling, policy),
    )


def _outcome(ruling: Ruling) -> str:
    tally, pick = ruling.tally, ruling.pick
    if pick.tie and not pick.estimate:
        return f"{listing(tally.leaders)} are tied, and such a tie goes to {pick.label}."
    if ruling.strategy == "any_positive" and tally.counted:
        if pick.label == _AI_GENERATED:
            return "One generated frame is enough under this strategy."
        return "No frame was judged generated, so the majority decides."
    if ruling.strategy == "unanimous" and tally.counted:
        if pick.label is None:
            return "There is disagreement, and this strategy allows none."
        return "The counted frames unanimously agree."
    return ""


def _too_close(ruling: Ruling, policy: Policy) -> str:
    pick = ruling.pick
    if pick.label in (None, ruling.label):
        return ""
    needed = percent(policy.uncertain_below or 0.0)
    return f"{pick.label} has a share of {percent(pick.share)}, under the {needed} that the policy requires."


def _conflict(ruling: Ruling) -> str:
    shares = ruling.tally.shares
    generated, authentic = percent(shares[_AI_GENERATED]), percent(shares[_AUTHENTIC])
    return f"WARNING: Conflicting evidence, with {generated} for generated and {authentic} for authentic."


def _segments(segments: Sequence[Segment]) -> str:
    longest = max(segments, key=lambda segment: segment["frames"])
    source = f", according to {quoted(longest['source'])}" if longest["source"] else ""
    run = f"{amount(longest['frames'], 'frame')} in a row, {_span(longest)}{source}"
    if len(segments) == 1:
        return f"A segment looks generated and may be spliced in: {run}."
    return f"{len(segments)} segments look generated and may be spliced in; the longest is {run}."


def _span(segment: Segment) -> str:
    if segment["start_time"] is not None and segment["end_time"] is not None:
        return f"from {segment['start_time']:g} s to {segment['end_time']:g} s"
    if segment["start_index"] is not None and segment["end_index"] is not None:
        return f"from frame {segment['start_index']} to {segment['end_index']}"
    return f"from frame {quoted(segment['start_key'])} to {quoted(segment['end_key'])}"
