"""Questions: read each candidate's answer, let a strategy choose, and report on every distinct answer."""

from collections.abc import Collection, Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple, cast

from pydantic import Field

# By the package, so that its many patterns are compiled only when there is a question.
from aggregation import answers as answer_rules
from aggregation.answers.values import Answer, Guess, Reading, Source
from aggregation.answers.written import commonest_fraction
from aggregation.cases import NO_EDITS, Candidate, Case, Edits
from aggregation.explanations.questions import explain_question
from aggregation.flags import Flag
from aggregation.kinds.columns import Columns
from aggregation.kinds.question_strategies import STRATEGIES, Ballot, Choice, Poll
from aggregation.kinds.spec import KindSpec, Side
from aggregation.labels import Labels
from aggregation.learning.signals import NO_ANSWER, Signal
from aggregation.parsing.case import JudgmentInput
from aggregation.parsing.fields import Count, Moment, Name, Number, Text, TextOrNumber
from aggregation.parsing.scores import LabelOrder
from aggregation.policy import Policy
from aggregation.result import Member, Reason, Result, Share
from aggregation.voting.assembly import assemble
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift
from aggregation.voting.ruling import NO_PICK, Ruling
from aggregation.voting.tally import Tally
from aggregation.voting.weights import source_factors

_CUT_OFF = Objection(Reason.CUT_OFF, "It was cut off before it stated an answer.")
_NO_ANSWER = Objection(Reason.NO_ANSWER, "No answer could be read from it.")
_NO_SCORE = Objection(Reason.NO_SCORE, "It has no score, and this strategy goes by scores.")


class CandidateInput(JudgmentInput):
    """One model's completion."""

    text: Text | None = None
    answer: TextOrNumber | None = Field(None, description="Used as it is, instead of reading `text`.")
    score: Number | None = Field(None, description="A score from 0 to 1, or a raw reward.")
    tokens: Count | None = None
    created_at: Moment = None
    finish_reason: Name | None = None

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Candidate:
        return Candidate(
            text=self.text or "",
            answer=self.answer or None,
            score=self.score,
            tokens=self.tokens,
            created_at=self.created_at,
            finish_reason=self.finish_reason or "",
            key=key,
            source=self.source or "",
            metadata=metadata,
        )


class ReadCandidates(NamedTuple):
    """A question's candidates once they are read."""

    poll: Poll
    reading: Reading
    # Each candidate with its answer after merging, and why it is set aside if it is.
    rows: list[tuple[Candidate, Answer | None, Objection | None]]

    def is_gold(self, counted: Answer, gold: str) -> bool:
        """Whether an answer matches the gold, or one that an analyst merged into it does."""
        spellings = {
            read.spelling
            for read, (_, counted_as, _) in zip(self.reading.answers, self.rows, strict=True)
            if read and counted_as and counted_as.key == counted.key != read.key
        }
        return any(
            answer_rules.matches_gold(one, gold, self.reading.answer_type, unordered=self.reading.unordered)
            for one in (counted.spelling, *spellings)
        )

    def right_keys(self, gold: str | None) -> set[str]:
        answers = {answer.key: answer for _, answer, _ in self.rows if answer}
        return {key for key, answer in answers.items() if gold is not None and self.is_gold(answer, gold)}

    def guess(self, voters: Collection[str]) -> Guess | None:
        """Why these candidates may not mean the same. Answers that an analyst merged are known to differ."""
        by_key: dict[str, list[Source]] = {}
        for answer, source, row in zip(self.reading.answers, self.reading.sources, self.rows, strict=True):
            if answer and source and row[0].key in voters:
                by_key.setdefault(answer.key, []).append(source)
        return min(filter(None, starmap(answer_rules.guess_among, by_key.items())), default=None)


def count_candidates(case: Case, policy: Policy, edits: Edits) -> ReadCandidates:
    candidates = cast(Sequence[Candidate], case.judgments)
    reading = answer_rules.read_answers(candidates, case.answer_type or "auto")
    answers = answer_rules.merge_answers(reading, edits.merged)
    rows = list(zip(candidates, answers, set_aside(candidates, policy, edits), strict=True))
    poll = Poll(
        ballots=[Ballot(candidate, answer) for candidate, answer, aside in rows if answer and not aside],
        silent=[candidate for candidate, answer, aside in rows if not answer and not aside],
        raw_scores=any(not 0 <= (candidate.score or 0) <= 1 for candidate in candidates),
        policy=policy,
    )
    return ReadCandidates(poll, reading, rows)


def aggregate_question(case: Case, policy: Policy, edits: Edits) -> Result:
    candidates = cast(Sequence[Candidate], case.judgments)
    name = cast(str, policy.strategy)
    strategy = STRATEGIES[name]
    poll, reading, rows = count = count_candidates(case, policy, edits)
    objections = [aside or _objection(one, answer, strategy.needs_scores) for one, answer, aside in rows]
    counted, excluded = sift(candidates, objections)

    choice = strategy.choose(poll)
    if choice.tally.counted < policy.min_evidence:
        choice = choice._replace(pick=NO_PICK, winner=None)
    tally, pick, winner = choice.tally, choice.pick, choice.winner
    voters = (
        ballot for ballot in poll.ballots if ballot.candidate.score is not None or not strategy.needs_scores
    )
    breakdown = _breakdown(tally, voters, winner)
    backers = set(breakdown[winner.answer.key]["keys"]) if winner else set()
    guess = count.guess(backers)
    conflict = _conflict(tally, policy)
    ruling = Ruling(
        name, strategy.basis, tally, pick, pick.label, conflict, error=choice.error, guessed=guess is not None
    )
    members = _members(choice, breakdown)
    verdict = winner.answer.spelling if winner else None
    explanation = explain_question(
        ruling,
        policy,
        count_reasons(excluded),
        source_factors(counted, policy),
        breakdown=breakdown,
        members=members,
        guess=guess,
        winner=winner.candidate if winner else None,
    )
    result = assemble(
        case,
        policy,
        ruling,
        verdict=verdict,
        breakdown=list(breakdown.values()),
        excluded=excluded,
        explanation=explanation,
    )
    result["winner"] = winner.candidate.key if winner else None
    result["answer_type"] = reading.answer_type
    if members:
        result["members"] = members
    if case.gold is not None:
        result["correct"] = winner is not None and count.is_gold(winner.answer, case.gold)
    return result


def _objection(candidate: Candidate, answer: Answer | None, needs_scores: bool) -> Objection | None:
    if answer is None:
        return _CUT_OFF if answer_rules.is_cut_off(candidate) else _NO_ANSWER
    return _NO_SCORE if needs_scores and candidate.score is None else None


def _ranked(tally: Tally) -> list[str]:
    """The answers' keys, largest share first, and in order of appearance among equals."""
    return sorted(tally.shares, key=tally.shares.__getitem__, reverse=True)


def _conflict(tally: Tally, policy: Policy) -> bool:
    ranked = _ranked(tally)
    return len(ranked) > 1 and tally.in_conflict(ranked[0], ranked[1], policy.conflict_threshold)


def _breakdown(tally: Tally, voters: Iterable[Ballot], winner: Ballot | None) -> dict[str, Share]:
    """By canonical key. An answer is spelled as the winner wrote it, or else as it was first written."""
    entries: dict[str, Share] = {}
    answers: dict[str, list[Answer]] = {}
    for candidate, answer in voters:
        answers.setdefault(answer.key, []).append(answer)
        if answer.key not in entries:
            count, share = tally.count(answer.key), tally.shares[answer.key]
            entries[answer.key] = {"label": answer.spelling, "count": count, "share": share, "keys": []}
        entries[answer.key]["keys"].append(candidate.key)
    if winner:
        entries[winner.answer.key]["label"] = winner.answer.spelling
    for key, entry in entries.items():
        if (fraction := commonest_fraction(answers[key])) and fraction != entry["label"]:
            entry["written"] = fraction
    return {key: entries[key] for key in _ranked(tally)}


def _members(choice: Choice, breakdown: dict[str, Share]) -> list[Member]:
    return [
        {
            "strategy": name,
            "weight": weight,
            "answer": breakdown[own.winner.answer.key]["label"] if own.winner else None,
            "error": own.error,
        }
        for name, weight, own in choice.members
    ]


def _lesson(case: Case, policy: Policy) -> tuple[Iterable[Signal], list[str]] | None:
    count = count_candidates(case, policy, NO_EDITS)
    answers = {answer.key: answer for _, answer in reversed(count.poll.ballots)}
    right = [key for key, answer in answers.items() if count.is_gold(answer, case.gold or "")]
    return (count.poll.signals(), right or [NO_ANSWER]) if answers else None


def _sides(case: Case, policy: Policy) -> list[Side]:
    count = count_candidates(case, policy, NO_EDITS)
    right = count.right_keys(case.gold)
    keys = ((candidate.source, answer.key if answer else None) for candidate, answer, _ in count.rows)
    return [Side(source, key, key in right) for source, key in keys]


COLUMNS = Columns(
    of_case="id question gold answer_type",
    of_judgment="candidate answer score tokens source created_at finish_reason key",
    synonyms={
        "id": "question id, problem id, prompt id, qid",
        "question": "question text, prompt, problem",
        "gold": "gold answer, correct answer, expected answer, reference answer, target",
        "candidate": "candidates, candidate text, completion, response, output, generation",
        "answer": "final answer, extracted answer, predicted answer, model answer, prediction",
        "score": "reward",
        "tokens": "token count, num tokens, n tokens, completion tokens",
        "created_at": "created",
        "finish_reason": "stop reason",
        "key": "candidate id",
    },
    judgment_text="candidate",
    voting=("candidate", "answer"),
    two_faced="answer",
    other_votes=("candidate",),
    vote_patterns={
        "(?:model|llm|generated)(?:output|response|completion|text)": "candidate",
        "(?!true|gold|ground|correct|expected|ref|right|target|has|is|no).+answer": None,
    },
    unused_options={"label_numbers", "label_order", "score_as", "scale"},
)
SPEC = KindSpec(
    list_name="candidates",
    noun="candidate",
    shape=CandidateInput,
    columns=COLUMNS,
    bare_judgment=lambda value: {"text" if isinstance(value, str) else "answer": value},
    labels=Labels(),
    strategies=STRATEGIES.meanings(),
    aggregate=aggregate_question,
    sides=_sides,
    readings=("base", "silence", "scatter", "vote", "consensus", "score", "rank", "peak", "top"),
    lesson=_lesson,
    flags=(Flag.GUESSED,),
    result_parts=("winner", "answer_type"),
    has_answers=True,
)
