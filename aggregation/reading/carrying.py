"""How a file was read, as its rejects carry it, so that the few cases in them are read as they were among the many."""

from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from aggregation.errors import InvalidInput
from aggregation.reading.entries import READING_FIELD
from aggregation.reading.options import ReadOptions, parse_read_options

_START = "v=1"


@dataclass(frozen=True)
class Reading:
    """Written as a URL's query is, which any spreadsheet, delimiter and encoding leaves as it is."""

    options: dict[str, str] = field(default_factory=dict)
    # By header: the field that a column holds, and the scale, decimal mark or date order that was settled for it.
    columns: dict[str, str] = field(default_factory=dict)
    settled: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, options: ReadOptions, *names: str) -> Self:
        """The named options, of those that are set."""
        return cls({name: text for name in names if (text := options.as_text(name))})

    @classmethod
    def parse(cls, text: object) -> Self | None:
        if not is_reading(text):
            return None
        reading = cls()
        for name, value in parse_qsl(str(text))[1:]:
            part, dot, header = name.partition(".")
            if not dot:
                reading.options[name] = value
            elif part in ("column", "settled"):
                (reading.columns if part == "column" else reading.settled)[header] = value
        return reading

    def __str__(self) -> str:
        pairs = [*self.options.items()]
        pairs += ((f"column.{header}", value) for header, value in self.columns.items())
        pairs += ((f"settled.{header}", value) for header, value in self.settled.items())
        return f"{_START}&{urlencode(pairs)}"

    def under(self, options: ReadOptions) -> ReadOptions:
        """The options, with what they leave open taken from here."""
        try:
            carried = parse_read_options(self.options)
        except InvalidInput as error:
            raise InvalidInput.at(READING_FIELD, f"has been changed ({error}); empty it") from None
        update: dict[str, Any] = {
            name: value for name, value in carried if name in self.options and not getattr(options, name)
        }
        return options.model_copy(update=update)


def is_reading(cell: object) -> bool:
    return isinstance(cell, str) and cell.startswith(f"{_START}&")
