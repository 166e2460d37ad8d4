"""The explanation of a question's answer."""

from collections.abc import Mapping, Sequence
from itertools import islice

from aggregation.answers.values import Guess
from aggregation.answers.written import written_label
from aggregation.cases import Candidate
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
from aggregation.policy import Policy
from aggregation.result import Member, Share
from aggregation.voting.ruling import Ruling
from aggregation.wording import amount, listing, percent, quoted

_ANSWERS_NAMED = 3
_GUESSES = {
    "sentences": "No candidate stated this answer: it was guessed from sentences that differ, so check that "
    "they mean the same.",
    "last_line": "No candidate stated this answer: it was guessed from a last line that they share, so check "
    "what they say above it.",
    "taken_back": "A candidate gives this answer and then seems to take it back, so check how it ends.",
}
_FAILURES: dict[str | None, str] = {
    "no_answers": "there is no readable answer to count",
    "no_scores": "no candidate with an answer has a score",
    None: "every score is 0",
}


def explain_question(
    ruling: Ruling,
    policy: Policy,
    left_out: Mapping[str, int],
    factors: Sequence[float] | None,
    *,
    breakdown: Mapping[str, Share],
    members: Sequence[Member],
    guess: Guess | None,
    winner: Candidate | None,
) -> str:
    """`breakdown` is by canonical key, largest share first."""
    if ruling.label is not None:
        opening = headline(f"The answer is {_named(breakdown[ruling.label])}", ruling)
    else:
        cause = f": {_FAILURES[ruling.error]}" if ruling.error else ""
        opening = f"No answer was chosen by {spoken(ruling.strategy)}{cause}."
    advice = "gather more candidates before relying on this"
    if ruling.error == "no_scores":
        advice = "send scores, or use the majority vote"
    return paragraph(
        opening,
        _counts(ruling, breakdown),
        exclusions(ruling, left_out, "candidate"),
        weighting(factors) if ruling.basis != "score" else "",
        shortfall(ruling, policy, "candidate"),
        _best_score(ruling, winner) if winner and ruling.basis == "score" else "",
        _members(members, breakdown) if members and breakdown else "",
        _tie(ruling) if ruling.pick.tie and not ruling.pick.estimate else "",
        *grounds(ruling, policy),
        _conflict(breakdown) if ruling.conflict else "",
        _guess(guess) if guess else "",
        strength(ruling, policy, "candidate", advice),
        budget_outcome(ruling, policy),
    )


def _named(entry: Share) -> str:
    return quoted(written_label(entry))


def _counts(ruling: Ruling, breakdown: Mapping[str, Share]) -> str:
    if not breakdown:
        return ""
    named = list(islice(breakdown.values(), _ANSWERS_NAMED))
    parts = [f"{entry['count']} for {_named(entry)}" for entry in named]
    if others := len(breakdown) - len(named):
        rest = ruling.tally.counted - sum(entry["count"] for entry in named)
        parts.append(f"{rest} for {amount(others, 'other answer')}")
    return f"Based on {amount(ruling.tally.counted, 'candidate')}: {listing(parts)}."


def _best_score(ruling: Ruling, winner: Candidate) -> str:
    best = f"Candidate {quoted(winner.key)} has the highest score, {winner.score:g}."
    if ruling.pick.confidence is None:
        return f"{best} The scores are raw rewards, so they give no confidence."
    return best


def _members(members: Sequence[Member], breakdown: Mapping[str, Share]) -> str:
    entries = {entry["label"]: entry for entry in breakdown.values()}
    return f"In the ensemble, {'; '.join(_member(member, entries) for member in members)}."


def _member(member: Member, entries: Mapping[str, Share]) -> str:
    who = f"{spoken(member['strategy'])} ({percent(member['weight'])})"
    if member["answer"] is None:
        return f"{who} failed, as {_FAILURES[member['error']]}"
    return f"{who} picked {_named(entries[member['answer']])}"


def _tie(ruling: Ruling) -> str:
    if ruling.basis == "score":
        return (
            "Another answer is tied on that score; such a tie goes to fewer tokens, then to the earlier one."
        )
    return "First place is tied, and it goes to the answer that appears first."


def _conflict(breakdown: Mapping[str, Share]) -> str:
    parts = [f"{percent(entry['share'])} for {_named(entry)}" for entry in islice(breakdown.values(), 2)]
    return f"WARNING: Conflicting answers, with {listing(parts)}."


def _guess(guess: Guess) -> str:
    if not guess.differences:
        return _GUESSES[guess.cause]
    one, other = map(quoted, guess.differences)
    return (
        f"Beside this answer, one candidate says {one} and another {other}, so check that they mean the same."
    )
