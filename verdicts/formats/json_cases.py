"""Cases from JSON and JSON Lines, in the desk's own shape or as another tool wrote them."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, pairwise
from typing import BinaryIO

from aggregation.errors import InvalidInput, Problem
from aggregation.parsing import parse_case
from aggregation.parsing.case import ForAJudge, list_names
from aggregation.reading.carrying import Reading
from aggregation.reading.cautions import Cautions
from aggregation.reading.entries import PROBLEMS_FIELD, READING_FIELD, CaseFile, Entry, Rejects, on_line
from aggregation.reading.options import ReadOptions
from aggregation.reading.recoding import recoded
from aggregation.reading.runs import of_run
from verdicts.formats.decoding import UTF_8, WESTERN, check_encoding, encoding_of, open_text
from verdicts.formats.json_records import BadLine, Record, json_records
from verdicts.formats.tools import long_list_in, recognise
from verdicts.formats.tools.converting import Given
from verdicts.formats.unpacking import Content, unpack

# How many unreadable lines may come before the record that tells which tool wrote the file.
_LOOK_AHEAD = 20
_CARRIED = ("label_order", "label_numbers", "score_as", "scale", "source")


class JsonCases(CaseFile):
    def __init__(
        self,
        content: Content,
        records: Iterator[Record],
        format: str,
        options: ReadOptions,
        prompts: Content | None,
    ) -> None:
        self._content = content
        self._given = self._options = options
        # Pydantic is slow over a private attribute.
        self._judge = options.judge
        self.partial = content.partial
        self.columns = []
        self.notes = []
        self.vote_choices: list[str] = []
        self.format = format
        self.encoding = None
        first: list[Record] = []
        for record in records:
            first.append(record)
            if not isinstance(record[1], InvalidInput) or len(first) == _LOOK_AHEAD:
                break
        self._records: Iterator[Record] = chain(first, records)
        if first and (tool := recognise(first[-1][1], to_be_judged=options.judge is not None)):
            self.format = tool.title
            asked = records_in(prompts, as_unicode(encoding_of(prompts, None))) if prompts else None
            if prompts and not tool.takes_prompts:
                message = "can only be joined to OpenAI Batch output, which this file is not"
                raise InvalidInput.at("prompts", message)
            given = Given(asked, options, self.notes, self.vote_choices, self.partial)
            self._records = tool.convert(self._records, given)
        elif prompts:
            self.notes.append("The prompts file was not needed.")

    @property
    def progress(self) -> float:
        return min(1, self._content.stream.tell() / self._content.size)

    def __iter__(self) -> Iterator[Entry]:
        cautions = Cautions()
        for line, record in self._records:
            entry = self._entry(line, record)
            if entry.case and entry.history is None:
                cautions.see(entry.case, line)
                cautions.see_fields(entry.case, line)
            yield entry
        self.cautions = cautions.notes()

    def rejects(self, out: BinaryIO) -> Rejects:
        return JsonRejects(out, lambda: Reading.of(self._options, *_CARRIED))

    def _entry(self, line: int, record: object) -> Entry:
        if isinstance(record, InvalidInput):
            return Entry(line, None, on_line(record, line).problems, original=record)
        history = record.get("history") if isinstance(record, dict) else None
        try:
            if isinstance(record, dict):
                record.pop(PROBLEMS_FIELD, None)
                if carried := Reading.parse(record.pop(READING_FIELD, None)):
                    self._options = carried.under(self._given)
            options = self._options
            if _is_only_a_text(record) and options.takes_bare:
                options = options.for_bare_cases()
            fields = of_run(recoded(record, options, logits=options.scale == "logit"), options.source)
            judge = self._judge if options is self._given else options.judge
            case = parse_case(fields, label_order=options.label_order, judge=judge or if_bare(record))
            if options.kind not in (None, case.kind) and options.asked_kind:
                message = f"makes this a {case.kind}, and the kind option says {options.kind}"
                raise InvalidInput.at(case.kind.spec.list_name, message, case=case.id)
            return Entry(line, case, [], history, record)
        except InvalidInput as error:
            return Entry(line, None, on_line(error, line).problems, history, record)


def _is_only_a_text(record: object) -> bool:
    """Any list or object beside its metadata could be its judgments, under another name."""
    if not isinstance(record, dict) or not record.get("text"):
        return False
    return not any(isinstance(each, list | dict) for name, each in record.items() if name != "metadata")


def if_bare(record: object) -> ForAJudge | None:
    """An empty list says that a case is bare, whatever else it has."""
    for name, kind in list_names().items():
        if isinstance(record, dict) and record.get(name) == []:
            from verdicts.kinds import KINDS  # Loads Django's forms and models.

            if KINDS[kind].is_fact_checked:
                return ForAJudge(kind, reads_passages=False) if record.get("text") else None
    return None


def as_unicode(found: str) -> str:
    """JSON is Unicode, so other bytes are a fault of the line that holds them."""
    return UTF_8 if found == WESTERN else found


def records_in(content: Content, encoding: str) -> Iterator[Record]:
    if encoding != UTF_8:
        check_encoding(content, encoding)
    long_list = long_list_in(content.head(1_024).decode(encoding, "replace").lstrip("\ufeff"))
    records = json_records(open_text(content, encoding, newline=None), long_list)
    return _before_the_cut(records, content) if content.partial else records


@contextmanager
def records_of(file: BinaryIO) -> Iterator[Iterator[object]]:
    """The objects in a JSON or JSON Lines file that holds something else than cases. A bad one raises InvalidInput."""

    def records() -> Iterator[object]:
        content = unpack(file, stack, preview=False)
        for line, record in records_in(content, as_unicode(encoding_of(content, None))):
            if isinstance(record, InvalidInput):
                raise on_line(record, line)
            yield record

    with ExitStack() as stack:
        yield records()


def _before_the_cut(records: Iterator[Record], content: Content) -> Iterator[Record]:
    """A preview's last record is cut short, which is no fault of the file's."""
    try:
        yield from (record for record, _ in pairwise(records))
    except InvalidInput:
        if content.stream.tell() < content.size:
            raise


class JsonRejects:
    suffix = ".jsonl"

    def __init__(self, out: BinaryIO, reading: Callable[[], Reading]) -> None:
        self._out = out
        self._reading = reading

    def add(self, entry: Entry, problems: Sequence[Problem]) -> None:
        if isinstance(entry.original, BadLine):
            self._out.write(entry.original.text.encode(errors="surrogateescape") + b"\n")
            return
        record = entry.original if isinstance(entry.original, dict) else {}
        if (reading := self._reading()).options:
            record = record | {READING_FIELD: str(reading)}
        line = json.dumps({PROBLEMS_FIELD: list(map(str, problems)), **record}, ensure_ascii=False)
        # A lone surrogate can only be inside a string, where this escape is JSON's own.
        self._out.write(line.encode(errors="backslashreplace") + b"\n")
