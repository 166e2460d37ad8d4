"""The controls of a Label Studio project: which of them gives the votes, and the label in each answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.formats.tools.converting import Given
from verdicts.formats.tools.panels import CHOOSE, chosen_voters, named, offer

# Each type of control that labels a whole task, and where its value is.
_VALUES = {
    "choices": "choices",
    "taxonomy": "taxonomy",
    "rating": "rating",
    "number": "number",
    "pairwise": "selected",
}
_OF_A_REGION = {"start", "end", "x", "y", "points", "rle", "ranges", "sequence"}
_MAX_CHOICES = 100


class Result(BaseModel):
    """One control's answer. A relation between regions has no control."""

    from_name: str = ""
    type: str = ""
    value: dict[str, Any] = {}
    score: Any = None
    item_index: Any = None

    @property
    def is_of_the_task(self) -> bool:
        return self.item_index is None and self.value.keys().isdisjoint(_OF_A_REGION)

    @property
    def is_a_label(self) -> bool:
        return self.type in _VALUES and self.is_of_the_task

    @property
    def picks(self) -> list[Any]:
        """A taxonomy's picks are paths."""
        value = self.value.get(_VALUES[self.type])
        picks = value if isinstance(value, list) else [] if value is None else [value]
        return [" > ".join(map(str, each)) if isinstance(each, list) else each for each in picks]


@dataclass(frozen=True)
class Question:
    """What the votes answer: a control, or whether one of its choices was ticked."""

    control: str | None
    choice: str | None = None

    def answer_in(self, results: list[Result]) -> Result | None:
        answers = [each for each in results if each.from_name == self.control and each.is_a_label]
        if any(each.picks != answers[0].picks for each in answers):
            raise InvalidInput.at("result", f"has different answers to {quote(self.control)} from one source")
        return answers[0] if answers else None

    def label_in(self, results: list[Result]) -> object:
        """Blank, which is an abstention, if the control was not answered."""
        picks = answer.picks if (answer := self.answer_in(results)) else []
        if self.choice is not None:
            # Label Studio leaves out a control in which nothing is ticked.
            return "yes" if self.choice in map(str, picks) else "no"
        return picks[0] if len(picks) == 1 else " + ".join(sorted(map(str, picks)))


class Controls:
    def __init__(self) -> None:
        self._choices: dict[str, set[str]] = {}
        self._multiple: set[str] = set()
        self._others: set[str] = set()

    def see(self, results: Iterable[Result]) -> None:
        for result in results:
            if result.is_a_label:
                if len(choices := self._choices.setdefault(result.from_name, set())) < _MAX_CHOICES:
                    choices.update(map(str, result.picks))
                if len(result.picks) > 1:
                    self._multiple.add(result.from_name)
            elif result.from_name:
                self._others.add(result.from_name)

    def question(self, given: Given) -> Question:
        whole = {name: Question(name) for name in self._choices}
        single = {
            f"{name}={choice}": Question(name, choice)
            for name, choices in self._choices.items()
            for choice in sorted(choices)
        }
        ticked = [name for name, each in single.items() if each.control in self._multiple]
        offer(given, ([name] for name in (*whole, *ticked)))
        if self._others and not whole and not given.options.judge:
            raise InvalidInput.at(
                "",
                f"the Label Studio export has only regions or free text, from {named(sorted(self._others))}. Votes "
                "need a control that labels a whole task: Choices, Taxonomy, Rating, Number or Pairwise",
            )
        chosen = chosen_voters(given, whole | single, "control")
        if len(chosen) > 1 or (not chosen and len(whole) > 1):
            message = (
                f"the export has the controls {named(whole)}, and a project counts the votes of one; {CHOOSE}"
            )
            raise InvalidInput.at("", message)
        if not chosen and ticked:
            raise InvalidInput.at(
                "",
                f"the control {named(whole)} takes several choices at once. Either each set of choices is a label "
                f"({named(whole)}), or the vote is yes or no on one choice ({named(ticked)}); {CHOOSE}",
            )
        return (single | whole)[chosen[0]] if chosen else Question(next(iter(whole), None))


def remarks_in(results: list[Result]) -> str | None:
    """What was typed about the task as a whole."""
    typed = [each.value.get("text") for each in results if each.type == "textarea" and each.is_of_the_task]
    texts = [text for each in typed for text in (each if isinstance(each, list) else [each])]
    return "\n\n".join(text for text in texts if isinstance(text, str)) or None
