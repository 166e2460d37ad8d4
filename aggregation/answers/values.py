"""What is found in a completion, and what is made of it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple, TypeAlias

from aggregation.cases import AnswerType

Span: TypeAlias = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Answer:
    """Answers with equal keys are the same answer. `span` is its place in the candidate's text."""

    key: str
    spelling: str
    span: tuple[int, int] | None = None
    # The fraction that a number was written as, in plain text: 3/8.
    fraction: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Reading:
    """One answer per candidate (None where there is none), and the type that `auto` came to."""

    answer_type: AnswerType
    answers: tuple[Answer | None, ...]
    # The candidates call their values roots or the like, so a list is the same in any order.
    unordered: bool = False
    sources: tuple["Source | None", ...] = field(default=(), compare=False)


class Origin(Enum):
    """How a completion offered a piece of text as its answer."""

    LABELLED = auto()  # A JSON field, a box, a tag, or a label such as "Answer:".
    SAID = auto()  # "The answer is ..."
    ASIDE = auto()  # A remark about the answer: "the answer is not listed".
    CONCLUSION = auto()  # "Therefore: ..."
    VERDICT = auto()  # A leading yes or no that stands by itself, or with what qualifies it.
    BEFORE_REASON = auto()  # The "Yes" of "Yes, there is one."
    ONE_OF_SEVERAL = auto()  # One of the numbers in a sentence after a marker.
    QUOTED = auto()
    LAST_LINE = auto()
    COURTESY = auto()  # A last line that only signs off or refuses.


EXPLICIT = (Origin.LABELLED, Origin.SAID, Origin.ASIDE)
YES_OR_NO = (Origin.VERDICT, Origin.BEFORE_REASON)


class Found(NamedTuple):
    """A possible answer. `text` is what lies from `start` to `end`, with any JSON escapes decoded."""

    text: str
    start: int
    end: int
    origin: Origin

    def narrowed(self, start: int, end: int) -> "Found":
        """A part of this text. Decoded escapes shift positions, so there the whole place is kept."""
        if len(self.text) != self.end - self.start:
            return Found(self.text[start:end], self.start, self.end, self.origin)
        return Found(self.text[start:end], self.start + start, self.start + end, self.origin)


class Source(NamedTuple):
    """Where an answer was read: the text as shown, the answer, and the phrase that it was narrowed from."""

    text: str
    found: Found
    whole: Found


class Guess(NamedTuple):
    """Why candidates with one answer may not agree, and for `details`, what two of them say differently."""

    cause: Literal["taken_back", "sentences", "last_line", "details"]
    differences: tuple[str, ...] = ()
