"""What the engine asks of a kind of case."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from aggregation.cases import Case, Edits
from aggregation.errors import InvalidInput
from aggregation.flags import Flag
from aggregation.kinds.columns import Columns
from aggregation.labels import Labels
from aggregation.learning.signals import Signal
from aggregation.parsing.case import CaseInput, JudgmentInput
from aggregation.policy import Policy
from aggregation.result import Result


class Side(NamedTuple):
    """What one judgment says, beside the case's gold. `option` is None if it takes no side."""

    source: str
    option: str | None
    right: bool


@dataclass(frozen=True, kw_only=True)
class KindSpec:
    """A kind that lacks a part fails when `aggregation` is imported."""

    # What a case's list of judgments is called, and one judgment in a sentence.
    list_name: str
    noun: str
    shape: type[JudgmentInput]
    case_shape: type[CaseInput] = CaseInput
    # How a table holds it.
    columns: Columns
    # The judgment that a lone value stands for in Python, where that is plain.
    bare_judgment: Callable[[object], dict[str, object]] | None = None
    # The kind's verdicts, and how a policy supplies them if it does.
    labels: Labels
    own_labels: Callable[[Policy], Labels] | None = None
    # Raises InvalidInput for a policy that this kind cannot follow.
    check_policy: Callable[[Policy], None] = lambda _: None
    # Each strategy's name and meaning, the default first.
    strategies: Mapping[str, str]
    aggregate: Callable[[Case, Policy, Edits], Result]
    # All that a strategy without a model or source weights reads of a case's judgments, where many cases share that.
    pattern: Callable[[Case], Hashable | None] | None = None
    # Every judgment's, whatever the policy leaves out: a lead needs to see a source to decide on its weight.
    sides: Callable[[Case, Policy], list[Side]]
    # What the learned strategy reads for each possible verdict.
    readings: tuple[str, ...]
    # A labelled case's signals and right options. None if nothing is counted, since weights then change nothing.
    lesson: Callable[[Case, Policy], tuple[Iterable[Signal], list[str]] | None]
    # The fields of a policy, the flags and the parts of every result that not all kinds have.
    settings: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    result_parts: tuple[str, ...] = ()
    min_confidence: float = 0.0
    # The verdict on a tie, unless that goes to the first of the tied.
    on_a_tie: str | None = None
    # Whether a source's many judgments of one case make one voice.
    pools_sources: bool = False
    # Whether a judgment with a source and no key is known by its source, and not by its position.
    keyed_by_source: bool = False
    # Whether a verdict is an answer in free text, and not a label.
    has_answers: bool = False

    @property
    def default_strategy(self) -> str:
        return next(iter(self.strategies))

    @property
    def has_own_labels(self) -> bool:
        return self.own_labels is not None

    @property
    def has_fields(self) -> bool:
        return "fields" in self.case_shape.model_fields

    def labels_under(self, policy: Policy) -> Labels:
        return self.own_labels(policy) if self.own_labels else self.labels

    def strategies_under(self, policy: Policy) -> Iterator[str]:
        """Those that can run with the rest of this policy."""
        for name in self.strategies:
            with suppress(InvalidInput):
                self.check_policy(policy.model_copy(update={"strategy": name}))
                yield name
