"""How bad input is reported: every problem names its place and its cause."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from aggregation.text import clean_text, quote

MAX_PROBLEMS = 100
Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing wrong. `path` leads to the field, as in `evidence[2].confidence`."""

    path: str
    message: str
    case: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = [
            f"line {self.line}" if self.line is not None else "",
            f"case {quote(self.case)}" if self.case is not None else "",
            self.path,
        ]
        where = ", ".join(filter(None, place))
        return f"{where}: {self.message}" if where else self.message

    def under(self, prefix: str) -> Self:
        """The same problem, seen from the list or object that holds the bad value."""
        dot = "." if prefix and self.path and not self.path.startswith("[") else ""
        return replace(self, path=f"{prefix}{dot}{self.path}")


class InvalidInput(ValueError):
    """A case, a policy or a file that cannot be used as it is."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)[:MAX_PROBLEMS]
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def at(cls, path: str, message: str, *, case: str | None = None, line: int | None = None) -> Self:
        return cls([Problem(path, message, case, line)])


def checked(shape: type[Shape], value: object, path: str = "") -> Shape:
    """The value as that model, or InvalidInput. `path` is where it lies in what was sent."""
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        raise InvalidInput(problem.under(path) for problem in problems_in(error)) from None


def problems_in(error: ValidationError) -> list[Problem]:
    """Pydantic's findings, in this package's form."""
    return [
        Problem(_path(found), _message(found)) for found in error.errors(include_url=False)[:MAX_PROBLEMS]
    ]


def _path(found: ErrorDetails) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in found["loc"])
    return clean_text("".join(steps).removeprefix("."))


def _message(found: ErrorDetails) -> str:
    if found["type"] == "value_error":
        return str(found["ctx"]["error"])
    if found["type"] == "missing":
        return "is required"
    if found["type"] == "extra_forbidden":
        return "is not a known field"
    if found["type"] in ("model_type", "dict_type"):
        return f"should be an object, not {quote(found['input'])}"
    message = found["msg"].removeprefix("Input ")
    return f"{message}, not {quote(found['input'])}" if message.startswith("should") else message


def check_share(name: str, share: object, usual: float) -> None:
    if not isinstance(share, Real) or not 0 < float(share) < 1:
        raise InvalidInput.at(name, f"should be above 0 and under 1, as in {usual}, not {quote(share)}")
