"""How far a sign-off has come. Its bound and its next step depend on nothing else."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import floor
from typing import NamedTuple

from aggregation.errors import check_share
from aggregation.learning.examples import draw

# Of the risk that the attempts before have left.
_SHARE_OF_AN_ATTEMPT = 0.8


class Role(StrEnum):
    """Why a case had its turn. Only `sample` counts as the random sample."""

    STARTER = "starter"
    TEACHING = "teaching"
    DOUBTFUL = "doubtful"
    SAMPLE = "sample"
    # It was decided, or left the batch, before it was called.
    OUT_OF_TURN = "out_of_turn"


class Finding(StrEnum):
    """What became of the machine's verdict."""

    OPEN = "open"
    RIGHT = "right"
    WRONG = "wrong"
    UNDECIDABLE = "undecidable"
    # It left the batch with no decision.
    UNKNOWN = "unknown"


class Step(NamedTuple):
    role: Role
    finding: Finding
    # For a sampled case: the share of the wealth that an error loses. It is set before the case is drawn.
    stake: float = 0.0


@dataclass(frozen=True)
class Progress:
    max_error: float
    risk: float
    # The cases that are in the batch now, and those of them that had a label from the start.
    cases: int
    labelled: int
    # The turns so far, in order, and how many cases have yet to have one.
    steps: Sequence[Step]
    uncalled: int

    @property
    def allowed(self) -> int:
        """How many final verdicts may be wrong."""
        return floor(self.max_error * self.cases + 1e-9)

    def count(self, finding: Finding) -> int:
        return [step.finding for step in self.steps].count(finding)

    def found_by(self, *roles: Role) -> list[bool]:
        """For each review in these roles, whether it found an error."""
        found = (step.finding for step in self.steps if step.role in roles)
        return [finding != Finding.RIGHT for finding in found if finding != Finding.OPEN]


def risk_of(confidence: float, earlier_attempts: int = 0) -> float:
    """An attempt's part of the risk. The parts of all attempts add up to `1 - confidence`."""
    return (1 - confidence) * _SHARE_OF_AN_ATTEMPT * (1 - _SHARE_OF_AN_ATTEMPT) ** earlier_attempts


def new_seed() -> str:
    return secrets.token_hex(16)


def lot_of(seed: str, case_id: str) -> float:
    """A case's place in the random order. Given the seed, anyone can work it out again."""
    return draw(f"sign-off {seed}", case_id)


def check_terms(max_error: object, confidence: object) -> None:
    check_share("max_error", max_error, 0.05)
    check_share("confidence", confidence, 0.9)
