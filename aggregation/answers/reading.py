"""Reading the answers of a case's candidates, and comparing one with the gold answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aggregation.answers.context import are_unordered, with_openings, without_shared_name
from aggregation.answers.edges import trimmed
from aggregation.answers.finding import explicit_answers, possible_answers
from aggregation.answers.keys import to_answer
from aggregation.answers.lists import as_set
from aggregation.answers.markup import Shown, shown
from aggregation.answers.numbers import simple_amount, without_percent
from aggregation.answers.picking import pick, refined
from aggregation.answers.shapes import Shape, equation_result, prevailing_type, shape_of
from aggregation.answers.values import Answer, Found, Origin, Reading, Source
from aggregation.cases import AnswerType, Candidate

_CUT_OFF_REASONS = frozenset((
    "length", "max_tokens", "max_output_tokens", "model_length",
    "content_filter", "content_filtered", "safety", "recitation",
))  # fmt: skip


def read_answers(candidates: Sequence[Candidate], answer_type: AnswerType = "auto") -> Reading:
    """Finds each candidate's answer, and reads them all as one type."""
    texts = [
        shown((candidate.answer if _is_given(candidate) else candidate.text) or "")
        for candidate in candidates
    ]
    searches = list(map(_search, candidates, texts))
    leads = with_openings([next(search, None) for search in searches], [each.text for each in texts])
    firsts = list(map(_past_courtesies, leads, searches))
    declared = answer_type != "auto"
    wanted = answer_type if declared else prevailing_type(filter(None, firsts))
    if wanted == "text" and (declared or any(firsts)):
        firsts = leads  # Any words can be a text answer, "Good luck" included.
    picks = [
        pick(first, others, wanted, declared=declared) if first and not _is_given(candidate) else first
        for candidate, first, others in zip(candidates, firsts, searches, strict=True)
    ]
    compared_as = answer_type if declared else _compared_as(wanted, list(filter(None, picks)))
    is_maths = compared_as in ("number", "math")
    picks = without_shared_name(picks) if is_maths else picks
    unordered = is_maths and are_unordered(picks, [each.text for each in texts])
    answers = (
        found and _answer(found, None if _is_given(candidate) else text, compared_as, unordered=unordered)
        for candidate, text, found in zip(candidates, texts, picks, strict=True)
    )
    sources = (
        found and Source(text.text, found, first or found)
        for text, found, first in zip(texts, picks, firsts, strict=True)
    )
    return Reading(compared_as, tuple(answers), unordered, tuple(sources))


def canonical(answer: str, answer_type: AnswerType) -> Answer | None:
    """Reads a bare answer, without looking for markers in it. None if nothing is inside its edges."""
    return read_answers([Candidate(answer=answer)], answer_type).answers[0]


def matches_gold(answer: str, gold: str, answer_type: AnswerType, *, unordered: bool = False) -> bool:
    """`gold` may be a worked solution. A percent sign on one side only is no error."""
    stated = next(explicit_answers(shown(gold).text), None)
    right = Candidate(text=gold) if stated else Candidate(answer=gold)
    ours, theirs = read_answers([Candidate(answer=answer), right], answer_type).answers
    if ours is None or theirs is None:
        return False
    keys = [ours.key, theirs.key]
    if answer_type == "math" and ("=" in ours.key) != ("=" in theirs.key):
        keys = [_solved(ours), _solved(theirs)]
    return len({without_percent(as_set(key) if unordered else key) for key in keys}) == 1


def is_cut_off(candidate: Candidate) -> bool:
    return candidate.finish_reason.lower() in _CUT_OFF_REASONS


def _answer(found: Found, text: Shown | None, answer_type: AnswerType, *, unordered: bool) -> Answer | None:
    """`text` is None for a given answer, which has no place in the completion."""
    answer = to_answer(found.text, answer_type, text and text.original(found.start, found.end))
    return replace(answer, key=as_set(answer.key)) if answer and unordered else answer


def _solved(answer: Answer) -> str:
    """The key of the 5 in "x = 5", which is how the two would be read side by side in a case."""
    result = equation_result(Found(answer.spelling, 0, len(answer.spelling), Origin.LABELLED))
    return ((result and to_answer(result.text, "math")) or answer).key


def _is_given(candidate: Candidate) -> bool:
    return bool(candidate.answer and not candidate.answer.isspace())


def _search(candidate: Candidate, source: Shown) -> Iterator[Found]:
    if _is_given(candidate):
        given = trimmed(Found(source.text, 0, len(source.text), Origin.LABELLED))
        return iter([given] if given else [])
    return map(refined, possible_answers(source.text, cut_off=is_cut_off(candidate)))


def _past_courtesies(found: Found | None, others: Iterator[Found]) -> Found | None:
    while found and found.origin is Origin.COURTESY:
        found = next(others, None)
    return found


def _compared_as(guessed: AnswerType, answers: list[Found]) -> AnswerType:
    """`math` compares numbers by value and words as words, so it serves where a guess would lose something."""
    if guessed == "number" and any(_is_percentage(found.text) for found in answers):
        return "math"  # Only a declared `number` makes 25% the same as 25.
    if guessed == "text" and sum(shape_of(found.text) is Shape.NUMBER for found in answers) > 1:
        return "math"
    return guessed


def _is_percentage(text: str) -> bool:
    answer = None if simple_amount(text) else to_answer(text, "math")
    return answer is not None and without_percent(answer.key) != answer.key
