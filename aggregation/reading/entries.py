"""What every reader gives its callers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, Protocol

from aggregation.cases import Case
from aggregation.errors import InvalidInput, Problem
from aggregation.limits import MAX_CASE_LENGTH

# Rejected cases carry their problems under this name, and it is passed over when they come back.
PROBLEMS_FIELD = "import_problems"
# And under this one, how their file was read.
READING_FIELD = "import_reading"
OWN_FIELDS = (PROBLEMS_FIELD, READING_FIELD)
# In the metadata of a judgment that was handed back without its case: the line that it came from.
LINE_FIELD = "import_line"


@dataclass
class Entry:
    """One case of a file, good or bad. `line` is where it starts; `case` is None when it has problems."""

    line: int
    case: Case | None
    problems: list[Problem] = field(default_factory=list)
    history: object | None = None
    original: Any = None
    # Its rows were handed back without their case, so they add to whatever is stored under their id.
    is_part: bool = False


@dataclass
class Column:
    """A table's column. One without a `field` goes to the judgments' metadata."""

    header: str
    field: str | None
    samples: Sequence[str] = ()


class UnplacedColumns(InvalidInput):
    """A table that can be read once the user says what its columns hold."""

    def __init__(self, problems: Iterable[Problem], columns: Sequence[Column] = ()) -> None:
        super().__init__(problems)
        self.columns = list(columns)


class Rejects(Protocol):
    """Writes bad cases in a form that can be mended and imported again."""

    suffix: str

    def add(self, entry: Entry, problems: Sequence[Problem]) -> None: ...


class CaseFile(ABC):
    """An open file: what was understood of it, and one pass over its cases in order of first appearance."""

    format: str
    # None for a workbook.
    encoding: str | None
    columns: list[Column]
    # The pass can add to them.
    notes: list[str]
    # What the cases show that their sender may not have meant, once the pass is over.
    cautions: Sequence[str] = ()
    # Only the start of the file is read, for a preview.
    partial: bool = False
    # Each row is a case, with a column for each judge.
    is_wide: bool = False
    # What the votes-from option can be, for another tool's file. The pass finds them.
    vote_choices: Sequence[str] = ()
    # A table's headers as one name, and the fields that a person chose for its columns.
    mapping: tuple[str, dict[str, str]] | None = None

    @property
    @abstractmethod
    def progress(self) -> float:
        """How much of the pass is done, from 0 to 1."""

    @abstractmethod
    def __iter__(self) -> Iterator[Entry]: ...

    @abstractmethod
    def rejects(self, out: BinaryIO) -> Rejects: ...


def on_line(error: InvalidInput, line: int) -> InvalidInput:
    """The same problems, placed on a line unless they have one."""
    return InvalidInput(replace(problem, line=problem.line or line) for problem in error.problems)


def too_long(line: int) -> InvalidInput:
    return InvalidInput.at(
        "", f"one case is too long: the limit is {MAX_CASE_LENGTH // 2**20} MiB", line=line
    )
