"""What the commands that read a file of cases share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from django.core.management.base import CommandError

from aggregation.labels import Kind
from aggregation.progress import Progress, progress_bar
from aggregation.reading.advice import CHOICES
from verdicts.formats.reading import CaseFile, Entry, ReadOptions, Recall, open_cases, parse_read_options
from verdicts.management.base import open_input

_VALUES = {name: "|".join(values) for name, values in CHOICES.items()} | {
    "kind": "|".join(Kind),
    "label_order": "A,B,C",
    "columns": "HEADER=FIELD",
    "judgment_columns": "PATTERNS",
    "votes_from": "NAMES",
    "label_numbers": "0=A,1=B",
}


def add_reading_arguments(parser: ArgumentParser, name_of_file: str = "FILE") -> None:
    """FILE, `--prompts` and a flag for each reading option."""
    parser.add_argument(
        "file",
        metavar=name_of_file,
        help="JSON, JSON Lines, CSV, TSV, XLSX or Parquet, also gzipped; - is standard input",
    )
    group = parser.add_argument_group("reading the file")
    group.add_argument("--prompts", metavar="FILE", help="The input file of an OpenAI batch.")
    for name, field in ReadOptions.model_fields.items():
        if name in ("labels", "ordered"):
            # These come with the flags of a policy.
            continue
        group.add_argument(
            f"--{name.replace('_', '-')}",
            action="append" if name == "columns" else "store",
            metavar=_VALUES.get(name, "NAME"),
            help=field.description,
        )


@contextmanager
def read_file(
    options: Mapping[str, Any],
    kind: Kind | None = None,
    *,
    to_be_judged: bool = False,
    takes_bare: bool = False,
    recall: Recall | None = None,
    usual_labels: Sequence[str] | None = None,
) -> Iterator[CaseFile]:
    """Opens a command's FILE. `kind` is the project's, and stands in for `--kind`."""
    reading = parse_read_options(
        options, to_be_judged=to_be_judged, takes_bare=takes_bare, usual_kind=kind, usual_labels=usual_labels
    )
    if options["file"] == options.get("prompts") == "-":
        raise CommandError("only one of FILE and --prompts can be standard input")
    with ExitStack() as stack:
        file = stack.enter_context(open_input(options["file"]))
        prompts = stack.enter_context(open_input(options["prompts"])) if options.get("prompts") else None
        yield stack.enter_context(open_cases(file, reading, prompts=prompts, recall=recall))


@contextmanager
def read_entries(
    options: Mapping[str, Any],
    step: str,
    say: Callable[[str], None],
    kind: Kind | None = None,
    *,
    to_be_judged: bool = False,
) -> Iterator[Iterator[Entry]]:
    """FILE's entries, under a bar. It tells what is known of the file, and afterwards what reading has added."""
    with progress_bar("Reading") as progress, read_file(options, kind, to_be_judged=to_be_judged) as cases:
        told = len(cases.notes)
        for note in cases.notes:
            say(note)
        yield _reported(cases, step, progress)
        for note in (*cases.notes[told:], *cases.cautions):
            say(note)


def _reported(cases: CaseFile, step: str, progress: Progress) -> Iterator[Entry]:
    progress(step, 0)
    for entry in cases:
        yield entry
        progress(step, cases.progress)
