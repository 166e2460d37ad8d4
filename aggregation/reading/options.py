"""What a user can say about a file, to settle what its content leaves open."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    StringConstraints,
    field_validator,
)

from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind, frame_label, nli_label
from aggregation.own_labels import label_key
from aggregation.parsing.case import ForAJudge
from aggregation.parsing.fields import Label
from aggregation.parsing.scores import LabelOrder, parse_label_order
from aggregation.policy import MAX_LABELS
from aggregation.reading.json_text import decode_json
from aggregation.text import clean_text, quote

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
_Clean = Annotated[str, AfterValidator(clean_text)]


def code_of(label: object) -> str:
    """One spelling for 1, 1.0 and LABEL_1."""
    return re.sub(r"^label[_ -]?(?=[0-9])|[.,]0$", "", str(label).strip().casefold())


def split_list(text: str) -> list[str]:
    """Names with commas between. One that holds a comma is in double quotes."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))
    except csv.Error:
        raise ValueError("should be names with commas between") from None
    return [name.strip() for row in rows for name in row if name.strip()]


def join_list(names: Iterable[str]) -> str:
    csv.writer(out := io.StringIO()).writerow(names)
    return out.getvalue().removesuffix("\r\n")


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind | None = Field(None, description="The kind of case that the file holds.")
    label_order: LabelOrder | None = Field(
        None, description="The NLI model's labels in order, for LABEL_0 and unnamed scores."
    )
    label_numbers: dict[str, str] = Field(
        default_factory=dict, description="Which number means which label or gold, as in 0=real,1=fake."
    )
    score_as: Literal["confidence", "vote"] | None = Field(
        None,
        description="What a score beside a label is: the confidence in that label, or the vote in its place.",
    )
    columns: dict[_Clean, _Clean] = Field(
        default_factory=dict,
        description="A column's header, and the field that it holds, `metadata`, `fields` (a text that an item's "
        "reviewers read) or `judgment` (a judge's own column). A video's `score` is the chance "
        "that a frame is generated, and `real_score` the chance that it is real.",
    )
    judgment_columns: tuple[_Clean, ...] = Field(
        (),
        description="Reads a row as a case, and each of these columns as a judge. They are names or shell "
        "patterns, with commas between.",
    )
    lists: Literal["samples", "answer"] | None = Field(
        None, description="Whether a list in a question's cell is several samples, or one answer."
    )
    source: Annotated[_Clean, StringConstraints(strip_whitespace=True, max_length=100)] | None = Field(
        None,
        description="A name for this run. It becomes the source of its judgments, or goes before their own, "
        "so that they join those of other runs over the same ids.",
    )
    labels: tuple[Label, ...] | None = Field(
        None,
        max_length=MAX_LABELS,
        description="An item's labels in order, with commas between. An import saves them to the policy.",
    )
    ordered: bool = Field(
        False, description="An item's labels are a scale. An import saves that to the policy."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="Whether 03/04/26 starts with the day, the month or the year."
    )
    scale: Literal["1", "100", "logit"] | None = Field(
        None,
        description="Whether a table's confidences and scores run to 1 or to 100, or a file's are logits.",
    )
    blank_ids: Literal["above", "bad"] | None = Field(
        None, description="Whether a table's row with no id belongs to the case above, or is a bad row."
    )
    targets: Literal["answer", "letter", "choice", "none"] | None = Field(
        None,
        description="What an lm-evaluation-harness target is: the answer, the place of a letter or of one of "
        "the document's choices, or no gold.",
    )
    votes_from: _Clean | None = Field(
        None,
        description="Which of Inspect's scorers or promptfoo's assertions vote, with commas between, or which "
        "control of a Label Studio export does.",
    )
    decimal: Literal["point", "comma"] | None = Field(None, description="A table's decimal mark.")
    delimiter: Literal["comma", "semicolon", "tab", "pipe"] | None = Field(
        None, description="What separates a table's cells."
    )
    encoding: str | None = Field(None, description="The text's encoding, such as windows-1251.")
    sheet: _Clean | None = Field(None, description="The name of the workbook's sheet to read.")

    # Not an option of the user's: it follows from the project, or from the command.
    _judge: ForAJudge | None = PrivateAttr(None)

    _takes_bare: bool = PrivateAttr(False)

    _kind_is_usual: bool = PrivateAttr(False)

    _usual_labels: tuple[str, ...] = PrivateAttr(())

    @property
    def listed(self) -> frozenset[str]:
        """The keys of the labels that were given, or else of the project's."""
        return frozenset(map(label_key, self.labels or self._usual_labels))

    @property
    def judge(self) -> ForAJudge | None:
        return self._judge

    @property
    def takes_bare(self) -> bool:
        """Whether a file that plainly has no judgments can be read, though no judge will make them."""
        return self._takes_bare and not self._judge

    def for_bare_cases(self) -> "ReadOptions":
        options = self.model_copy()
        options._judge = ForAJudge(self.kind, reads_passages=False)
        return options

    @property
    def asked_kind(self) -> Kind | None:
        """The kind, if the user gave it."""
        return None if self._kind_is_usual else self.kind

    def as_text(self, name: str) -> str:
        """An option as it is typed. Empty if it is not set."""
        value = getattr(self, name)
        if isinstance(value, dict):
            return ",".join(f"{key}={each}" for key, each in value.items())
        return join_list(value) if isinstance(value, tuple) else str(value or "")

    @field_validator("labels", "judgment_columns", mode="before")
    @classmethod
    def _read_list(cls, given: object) -> object:
        return split_list(given) if isinstance(given, str) else given

    @field_validator("label_numbers", mode="before")
    @classmethod
    def _read_label_numbers(cls, given: object) -> dict[str, str]:
        if isinstance(given, Mapping):
            pairs = [(str(code), str(name)) for code, name in given.items()]
        else:
            pairs = [pair.partition("=")[::2] for pair in clean_text(str(given)).split(",")]
        names = {code_of(code): name.strip() for code, name in pairs}
        if len(names) < len(pairs) or not all(names) or not all(names.values()):
            raise ValueError("should look like 0=real,1=fake, with each number once")
        for name in names.values():
            if not nli_label(name) and not frame_label(name):
                raise ValueError(f"{quote(name)} is not a label of evidence or of a frame")
        return names

    @field_validator("label_order", mode="before")
    @classmethod
    def _read_label_order(cls, names: object) -> LabelOrder | None:
        try:
            return None if names is None else parse_label_order(names)
        except InvalidInput as error:
            raise ValueError(error.problems[0].message) from None

    @field_validator("columns", mode="before")
    @classmethod
    def _read_columns(cls, columns: object) -> object:
        """An object, also as JSON text, or one or more `HEADER=FIELD`."""
        if isinstance(columns, str):
            columns = decode_json(columns) if columns.lstrip().startswith("{") else [columns]
        if not isinstance(columns, list | tuple):
            return columns
        pairs = [str(pair).rpartition("=") for pair in columns]
        if not all(header for header, _, _ in pairs):
            raise ValueError("should look like HEADER=FIELD")
        return {header.strip(): field.strip() for header, _, field in pairs}

    @field_validator("scale", mode="before")
    @classmethod
    def _spell_scale(cls, scale: object) -> object:
        return str(scale) if isinstance(scale, int) else scale

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(b"\0\0\0\0"), name or "utf-8", "replace").read()
        except LookupError:
            raise ValueError(f"{quote(name)} is not a known encoding") from None
        except UnicodeError:
            if not str(name).lower().startswith("utf"):
                raise ValueError(f"{quote(name)} is not an encoding of files") from None
        return name


def parse_read_options(
    data: Mapping[str, Any],
    *,
    to_be_judged: bool = False,
    takes_bare: bool = False,
    usual_kind: str | None = None,
    usual_labels: Sequence[str] | None = None,
) -> ReadOptions:
    """Options from a query, a form, the command line or JSON. Blank values and other names are passed over.

    `usual_kind`, such as a project's, stands in for a kind that is not given, and `usual_labels` likewise.
    """
    given = {name: data[name] for name in ReadOptions.model_fields if data.get(name) not in (None, "")}
    options = checked(ReadOptions, {"kind": usual_kind} | given)
    options._judge = ForAJudge(options.kind) if to_be_judged else None
    options._takes_bare = takes_bare
    options._kind_is_usual = usual_kind is not None and "kind" not in given
    options._usual_labels = tuple(usual_labels or ())
    return options
