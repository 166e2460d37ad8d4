"""The words that pages use for the names in a result."""

from aggregation.flags import OVER_BUDGET, RISKY, Flag
from aggregation.labels import Kind
from aggregation.wording import excerpt
from verdicts.models import Hold, Status

# What `confidence` is, by its `confidence_basis`.
BASES = {
    "weight_share": "share of weight",
    "vote_share": "share of votes",
    "mean_confidence": "mean confidence",
    "score": "best score",
    "member_weight": "ensemble weight",
    "probability": "probability",
    "posterior_mean": "posterior mean",
}

FLAG_MEANINGS: dict[str, str] = {
    Flag.CONFLICT: "Opposing sides each have a large share.",
    Flag.TIE: "First place is shared.",
    Flag.LOW_CONFIDENCE: "It is under 50%.",
    Flag.THIN_EVIDENCE: "Too few judgments were counted to rely on.",
    Flag.UNDECIDED: "The judgments do not settle it.",
    Flag.SYNTHETIC_SEGMENT: "A run of generated frames hides behind the verdict.",
    Flag.GUESSED: "Its candidates differ in words or units around the answer, or one of them takes it back.",
    OVER_BUDGET: "Its probability is not high enough for the error budget to clear it.",
    RISKY: "By the model’s probability, clearing it is a greater risk than the policy allows.",
    Hold.FLAGGED: "Someone asked for a closer look.",
    Hold.APPEALED: "Its decision was appealed, so someone who has not decided it takes a new look.",
    Hold.ASSIGNED: "It was given to one reviewer.",
    Hold.HANDED_BACK: "It was assigned to someone who has skipped it or left, so anyone can review it.",
    Hold.EDITED: "An analyst changed how it is counted, so it still needs a decision.",
    Hold.NO_SOURCES: "It came with no evidence, so a person has to find some.",
    Hold.REOPENED: "The machine's verdict changed after it was reviewed, and now differs from the decision.",
    Hold.SECOND_REVIEW: "The policy asks for a second opinion. The first stays hidden until then.",
    Hold.DISAGREEMENT: "The two reviewers disagree, so a lead decides.",
    Hold.ESCALATED: "A reviewer asked for a lead to decide.",
    Hold.SIGN_OFF: "The sign-off needs your own verdict. The machine's is hidden until you have decided.",
    Hold.AUDIT: "It was drawn at random, to measure the machine. Its verdict is hidden until you have decided.",
}


def words(name: str) -> str:
    """`thin_evidence` as "Thin evidence"."""
    return "Best of N" if name == "best_of_n" else name.replace("_", " ").capitalize()


def status_words(status: str) -> str:
    """People decide cases too, so pages say that the machine's are cleared."""
    return "Cleared" if status == Status.DECIDED else words(status)


def verdict_text(verdict: str | None, kind: str) -> str:
    """A verdict or an answer, short enough for a sentence or a button."""
    if Kind(kind).spec.has_answers:
        return excerpt(verdict) if verdict else "No right answer"
    return excerpt(Kind(kind).spec.labels.spoken(verdict)) if verdict else "No verdict"


def judgment_noun(kind: str) -> str:
    """Several detectors judge each frame, so a video's judgments are not counted as frames."""
    spec = Kind(kind).spec
    return "judgment" if spec.pools_sources else spec.noun


def percent(share: float) -> str:
    """Rounded, but never to 0% or 100% unless it is exactly that."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def precise_percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    """83.5 as `1:23.5`."""
    minutes, rest = divmod(round(seconds, 2), 60)
    return f"{minutes:.0f}:{rest:05.2f}".rstrip("0").rstrip(".")
