"""The fields that a table's columns can hold, and the headers that people give them."""

import re
import unicodedata
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

METADATA = "metadata"
# Any number of columns can be these: a text that reviewers read, and all that one judge said.
FIELDS = "fields"
JUDGMENT = "judgment"
# A score the other way round. It takes the score's place, so a table has one or the other.
REAL_SCORE = "real_score"
CHANCE = "(?:p|prob|proba|probability|score|logit)"
CHANCE_OF_REAL = f"{CHANCE}(?:real|authentic)|(?:real|authentic){CHANCE}"

_SHARED = {
    "id": "case id, case, item id, doc id, example id",
    "gold": "gold label, gold verdict, ground truth, truth, true label, expected",
    "source": "source name, model, model name",
    "key": "judgment key, judgment id",
}
LABEL_SYNONYMS = {
    "label": "prediction, predicted label, pred, verdict",
    "confidence": "conf, confidence score, confidence pct, confidence percent",
}
_UNIT = re.compile(r"[(\[]\s*(?:%|0\s*[-–]\s*1(?:00)?|s|sec|seconds|utc|optional|required)\s*[)\]]")
_PREDICTED = (
    r"pred|ypred|yhat|.*(?:prediction|predicted(?:label|class|answer)?|pred(?:label|class|answer))|"
    r"(?:label|answer)pred|(?:model|llm|generated)(?:label|answer|verdict|call)"
)
_REAL = re.compile("(?<!un)real(?!time)|(?<!in)authentic|genuine|human|bonafide|pristine|no[tn](?:ai|fake)")


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How a table holds one kind of case. The field that is named for the kind holds the case's text."""

    # Each is a list of fields, with spaces between.
    of_case: str
    of_judgment: str
    # With a column for each judge: those of a judgment's fields that a row gives to all of its judgments.
    of_row: str = ""
    # Other headers for each field, with commas between.
    synonyms: Mapping[str, str]
    # Headers that other kinds use too, best first. One is the case's text once the kind is known.
    text_names: tuple[str, ...] = ()
    # The field that holds a judgment's `text`, if it has one.
    judgment_text: str = ""
    # A table needs one of these to say anything.
    voting: tuple[str, ...]
    # The field of this name is a model's vote here, and the truth in many data sets.
    two_faced: str
    # The fields that would be the vote if that one were the truth.
    other_votes: tuple[str, ...]
    # Patterns of folded headers that have a model's vote under them, each with its field if that is certain.
    vote_patterns: Mapping[str, str | None] = field(default_factory=dict)
    # Headers that would change the verdict as this field, and as often mean something else.
    doubtful: Mapping[str, str] = field(default_factory=dict)
    # What the score and its reverse are the chance of, where a score is itself a vote.
    chances: Mapping[str, str] = field(default_factory=dict)
    # The orders in which tools number the labels.
    numberings: tuple[tuple[str, ...], ...] = ()
    # The options for reading a file that mean nothing for this kind.
    unused_options: Set[str]

    @cached_property
    def case_fields(self) -> list[str]:
        return self.of_case.split()

    @cached_property
    def row_fields(self) -> list[str]:
        return self.of_row.split()

    @cached_property
    def choices(self) -> list[str]:
        return self.case_fields + self.of_judgment.split()

    @cached_property
    def own_names(self) -> dict[str, str]:
        return {fold(name): name for name in self.choices if name != REAL_SCORE}

    @cached_property
    def other_names(self) -> dict[str, str]:
        lists = [*_SHARED.items(), *self.synonyms.items()]
        return {fold(name): field for field, names in lists for name in names.split(",")}

    def names_a_vote(self, name: str) -> bool:
        """Whether a folded name says that a model's vote is under it."""
        patterns = (_PREDICTED, *self.vote_patterns)
        return self.other_names.get(name) == self.two_faced or any(
            re.fullmatch(each, name) for each in patterns
        )

    def vote_named(self, name: str) -> str | None:
        """The field that such a name holds, in a table with no other vote."""
        patterns = {**self.vote_patterns, _PREDICTED: self.two_faced}
        return next((field for each, field in patterns.items() if field and re.fullmatch(each, name)), None)


@lru_cache(maxsize=1024)
def says_real(header: str) -> bool:
    return _REAL.search(fold(header)) is not None


def slot_of(field: str) -> str:
    """The judgment's field that a column fills."""
    return "score" if field == REAL_SCORE else field


def fold(header: str) -> str:
    """A header without its letter case, spacing, punctuation and unit."""
    return re.sub(r"[\W_]+", "", _UNIT.sub("", unicodedata.normalize("NFKC", header[:200]).casefold()))
