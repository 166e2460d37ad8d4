"""What a reviewer can choose, and reading their choice back from the form."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from string import ascii_uppercase, digits

from django.http import QueryDict

from aggregation.answers.written import as_written
from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.own_labels import label_key
from aggregation.result import Result
from aggregation.text import shorten
from verdicts.models import Case, Project
from verdicts.usecases.review.ties import verdict_to_confirm
from verdicts.web.wording import verdict_text

_KEYS = "123456789"
_TYPED, _NO_ANSWER = "typed", "none"
_OPTION_LINE = re.compile(r"^[ \t]{0,8}\(?([A-Z])[.)][ \t]++(\S.*)", re.MULTILINE)
_MAX_MEANING = 300


@dataclass(frozen=True)
class Choice:
    value: str
    words: str
    verdict: str
    key: str
    overrules: bool
    meaning: str


@dataclass(frozen=True)
class Confirmation:
    value: str
    words: str


@dataclass(frozen=True)
class Draft:
    """What the reviewer has entered so far."""

    choice: str = ""
    answer: str = ""
    note: str = ""
    # The typed answer of which they have been told how it will count.
    told: str = ""

    @property
    def is_typed(self) -> bool:
        return self.choice == _TYPED

    @classmethod
    def read(cls, form: QueryDict) -> "Draft":
        choice, answer, note, told = (
            form.get(name, "").replace("\r\n", "\n") for name in ("choice", "answer", "note", "told")
        )
        return cls(choice or (_TYPED if answer.strip() else ""), answer, note, told)

    def among(self, choices: list[Choice]) -> "Draft":
        """An answer that the case no longer lists is kept as a typed one."""
        sort, _, name = self.choice.partition(":")
        if sort == "answer" and all(choice.value != self.choice for choice in choices):
            return Draft(_TYPED, name, self.note)
        return self

    def decision(self) -> tuple[str | None, str]:
        """The verdict and the rating, as `review_case` takes them."""
        sort, _, name = self.choice.partition(":")
        if sort == _NO_ANSWER:
            return None, ""
        if sort == _TYPED:
            if not self.answer.strip():
                raise InvalidInput.at("", "type the right answer, or choose one")
            return self.answer, ""
        if not name:
            raise InvalidInput.at("", "choose a verdict first")
        return (None, name) if sort == "rating" else (name, "")


def choices_for(case: Case, result: Result | None) -> list[Choice]:
    project, kind, machine = case.project, Kind(case.project.kind), verdict_to_confirm(result)
    meanings = _listed_options(case.text) if kind.spec.has_answers else {}
    if kind.spec.has_answers:
        answers = [share["label"] for share in result["breakdown"][: len(_KEYS)]] if result else []
        options = [
            (f"answer:{answer}", verdict_text(as_written(result, answer), kind), answer) for answer in answers
        ]
    elif kind.spec.own_labels:
        return _own_choices(project, machine)
    else:
        ratings = project.policy.rules.ratings
        options = [(f"rating:{word}", word, verdict) for word, verdict in ratings.items()]
        # A verdict keeps a button of its own only while no rating stands for it.
        unrated = (name for name in kind.spec.labels if name not in ratings.values())
        options += [(f"verdict:{name}", verdict_text(name, kind), name) for name in unrated]
    return [
        Choice(value, words, verdict, key or "", machine not in (None, verdict), meanings.get(verdict, ""))
        for (value, words, verdict), key in zip_longest(options, _KEYS[: len(options)])
    ]


def confirmation(choices: list[Choice], machine: str | None, words: str) -> Confirmation | None:
    """Confirming gives the rating that stands for the machine's verdict. Between several, a person has to choose."""
    ratings = [each.words for each in choices if each.value.startswith("rating:") and each.verdict == machine]
    if machine is None or len(ratings) > 1:
        return None
    return Confirmation(ratings[0], ratings[0]) if ratings else Confirmation(machine, words)


def _own_choices(project: Project, machine: str | None) -> list[Choice]:
    """A label has the same key on every case. Grades are their own keys, so that 1 never means 0."""
    labels, described = project.labels.names, project.policy.rules.label_descriptions
    meanings = {label_key(label): meaning for label, meaning in described.items()}
    keys = labels if all(label in {*digits} for label in labels) else _KEYS
    return [
        Choice(
            f"verdict:{label}",
            verdict_text(label, project.kind),
            label,
            key,
            machine is not None and label_key(machine) != label_key(label),
            meanings.get(label_key(label), ""),
        )
        for label, key in zip(labels, keys, strict=False)
    ]


def labels_to_type(project: Project, choices: list[Choice]) -> tuple[str, ...] | None:
    """What the box for typing a label offers. None where the buttons are all that there is to choose."""
    if not project.spec.own_labels or len(choices) == len(project.policy.rules.labels or ()) > 0:
        return None
    return project.labels.names


def _listed_options(question: str) -> dict[str, str]:
    """What each letter stands for. Only if the question has one list of them, since a wrong hint is worse than none."""
    found = _OPTION_LINE.findall(question)
    if len(found) < 2 or not ascii_uppercase.startswith("".join(letter for letter, _ in found)):
        return {}
    return {letter: shorten(words.strip(), _MAX_MEANING) for letter, words in found}
