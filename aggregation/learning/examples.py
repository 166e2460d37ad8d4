"""Labelled cases, and the fixed draws that divide them."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from aggregation.cases import Case
from aggregation.errors import InvalidInput
from aggregation.labels import Kind

# Never to be changed: a model would then be judged on labels that it was fitted on.
HELD_OUT_SHARE = 0.5


@dataclass(frozen=True)
class Example:
    """A case whose truth is its `gold`. For a question, "" says that no answer is right.

    Analysts' edits play no part, since a case that is cleared automatically has none.
    """

    case: Case
    # Audited, or declared to be a random sample. Only such labels certify a threshold.
    is_random: bool = False


def draw(purpose: str, case_id: str) -> float:
    """A number from 0 to 1 that is fixed for a case, and unrelated to its draws for other purposes."""
    return int.from_bytes(sha256(f"{purpose}:{case_id}".encode()).digest()[:8]) / 2**64


def is_held_out(case_id: str) -> bool:
    return draw("held out", case_id) < HELD_OUT_SHARE


def one_kind(cases: Iterable[Case]) -> Kind:
    kinds = sorted({case.kind for case in cases})
    if len(kinds) > 1:
        raise InvalidInput.at("", f"these cases are {'s and '.join(kinds)}s; give one kind at a time")
    return kinds[0]


def usable(examples: Iterable[Example]) -> list[Example]:
    """Those with gold, in an order that owes nothing to the given one. Of several with one id, the last counts."""
    latest = {example.case.id: example for example in examples if example.case.gold is not None}
    if not latest:
        raise InvalidInput.at("gold", "no case has it; give each case its known right verdict or answer")
    one_kind(example.case for example in latest.values())
    return [latest[case_id] for case_id in sorted(latest, key=lambda case_id: draw("order", case_id))]
