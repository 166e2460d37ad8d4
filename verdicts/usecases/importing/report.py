"""What an import did, or would do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from aggregation.errors import MAX_PROBLEMS, Problem
from verdicts.usecases.importing.file_policies import FilePolicy
from verdicts.usecases.store.resend_rules import Effect, Post

# One case with a fault in every judgment must not crowd out the other cases.
_PROBLEMS_A_CASE = 5


@dataclass
class Tally:
    cases: Counter[Effect] = field(default_factory=Counter)
    judgments: Counter[Effect] = field(default_factory=Counter)
    restored: int = 0

    def add(self, post: Post) -> None:
        self.cases[post.outcome] += 1
        self.judgments.update(post.judgments)


@dataclass
class Report:
    format: str = ""
    notes: list[str] = field(default_factory=list)
    # Those of the notes that can mean a wrong verdict.
    cautions: list[str] = field(default_factory=list)
    # Of the good cases. When the file is refused, and on a dry run, it is what importing them would do.
    tally: Tally = field(default_factory=Tally)
    bad: int = 0
    problems: list[Problem] = field(default_factory=list)
    rejects_suffix: str = ""
    refused: bool = False
    policy: FilePolicy | None = None

    @property
    def good(self) -> int:
        return self.tally.cases.total()

    def reject(self, problems: Sequence[Problem]) -> None:
        """Counts a bad case, and keeps the problems that come first in the file."""
        self.bad += 1
        self.problems += problems[:_PROBLEMS_A_CASE]
        self.problems.sort(key=lambda problem: problem.line or 0)
        del self.problems[MAX_PROBLEMS:]

    def as_json(self) -> dict[str, Any]:
        of_judgments = (Effect.ADDED, Effect.UNCHANGED, Effect.REPLACED)
        return {
            "format": self.format,
            "notes": self.notes,
            "cautions": self.cautions,
            "policy_notes": self.policy.notes if self.policy else [],
            "refused": self.refused,
            "good": self.good,
            "bad": self.bad,
            "cases": {each.value: self.tally.cases[each] for each in Effect},
            "judgments": {each.value: self.tally.judgments[each] for each in of_judgments},
            "restored": self.tally.restored,
            "policy": asdict(self.policy) if self.policy else None,
            "problems": [asdict(problem) for problem in self.problems],
            "rejects_suffix": self.rejects_suffix,
        }
