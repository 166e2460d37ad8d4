"""What a wide table's headers say of their columns."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from aggregation.kinds.columns import CHANCE_OF_REAL, fold
from aggregation.labels import Kind
from aggregation.reading.tables.rivals import is_bookkeeping, words_of

_OF_THE_TRUTH = re.compile(
    r"\b(?:human|gold|golden|truth|groundtruth|gt|true|expert|manual|annotator|annotation|assessor|reviewer|"
    r"reference|ref|expected|actual|target|oracle|qrel)s?[0-9]*\b"
    r"|^(?:label|answer|verdict|class|category|grade|rating|relevance|solution|y|(?:is )?correct)s?$"
)
_OF_A_SAMPLE = re.compile(
    r"\b(?:answer|sample|completion|response|output|generation|candidate)s?(?: ?[0-9]+)?$"
)
_OF_AN_ANSWER = re.compile(r"\b(?:answer|pred|prediction)s?(?: ?[0-9]+)?$")
_TO_BE_READ = re.compile(
    r"\b(?:response|answer|output|completion|generation|reference|context|passage|document|summary|translation|"
    r"question|prompt|query|input|instruction|text)s?(?: ?[0-9a-z])?$"
)
_OF_A_JUDGES_REASONS = re.compile(r"\b(?:reason|reasoning|rationale|explanation|critique|feedback|raw)s?\b")
_OF_A_JUDGE = re.compile(r"\b(?:judge|grader|rater|gpt|claude|gemini|gemma|llama|mistral|qwen|deepseek)")
_MORE_NAMES = {"trueanswer": "gold", "truelabels": "gold", "uid": "id", "uuid": "id", "sampleid": "id"}


def fields_named(kind: Kind, headers: dict[int, str], taken: Iterable[str]) -> dict[int, str]:
    """The case's and the row's fields that the headers name. Of two for one field, its own name wins."""
    layout, names = kind.spec.columns, {place: fold(header) for place, header in headers.items()}
    wanted = {*layout.case_fields, *layout.row_fields} - set(taken)
    texts = [{name: kind.value} for name in (*layout.text_names, "text", "input")]
    found: dict[int, str] = {}
    for known in (layout.own_names, layout.other_names, _MORE_NAMES, *texts):
        for place, name in names.items():
            if place not in found and (field := known.get(name)) in wanted:
                found[place] = field
                wanted.remove(field)
    return found


def may_be_the_truth(header: str) -> bool:
    return _OF_THE_TRUTH.search(words_of(header)) is not None


def names_samples(header: str) -> bool:
    return _OF_A_SAMPLE.search(words_of(header)) is not None


def names_answers(header: str) -> bool:
    return _OF_AN_ANSWER.search(words_of(header)) is not None


def names_a_text_to_read(header: str) -> bool:
    return _TO_BE_READ.search(words_of(header)) is not None


def names_reasons(header: str) -> bool:
    return _OF_A_JUDGES_REASONS.search(words_of(header)) is not None


def names_a_judge(header: str) -> bool:
    return _OF_A_JUDGE.search(words_of(header)) is not None


def names_no_judge(header: str) -> bool:
    words = words_of(header)
    if words.endswith("correct") or names_samples(header):
        return False
    return is_bookkeeping(header) or words.startswith(("is ", "has ")) or names_reasons(header)


def stem_of(header: str) -> str:
    """What `answer_1` and `answer_2` share, and `rater_a` and `rater_b`."""
    return re.sub(r"(?: ?[0-9]+| [a-z])$", "", words_of(header))


def named_by(pattern: str, headers: Sequence[str]) -> list[int]:
    """The column of that very name, if there is one."""
    if pattern in headers:
        return [headers.index(pattern)]
    if is_a_pattern(pattern):
        return []
    alike = [place for place, header in enumerate(headers) if fold(header) == fold(pattern) != ""]
    return alike[:1]


def matched_by(pattern: str, headers: Sequence[str]) -> list[int]:
    """By a shell pattern, or by the name of the JSON object that holds them."""
    pattern = (pattern if is_a_pattern(pattern) else f"{pattern}.*").casefold()
    return [place for place, header in enumerate(headers) if fnmatchcase(header.casefold(), pattern)]


def is_a_pattern(name: str) -> bool:
    return any(mark in name for mark in "*?[")


def is_wholly(pattern: str, header: str) -> bool:
    return re.fullmatch(pattern, fold(header)) is not None


def names_the_chance_of_real(header: str) -> bool:
    return re.search(CHANCE_OF_REAL, fold(header)) is not None


def names_a_question_part(header: str) -> bool:
    return (
        re.search(r"\b(?:option|choice|passage|document|hint|system)s?\b|^[a-j]$", words_of(header))
        is not None
    )
