import json
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from aggregation.cases import Case
from aggregation.errors import InvalidInput, Problem, checked
from aggregation.labels import Kind
from aggregation.parsing.writing import case_to_json
from aggregation.progress import progress_bar, tracked
from verdicts.formats.reading import Entry
from verdicts.judges.base import JudgeError, require
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.offline import FileLibrary, OfflineJudge, read_citations
from verdicts.judges.settings import JUDGES, RUBRIC, JudgeSettings, Models, judge_for, variable_of
from verdicts.management.base import DeskCommand
from verdicts.management.panel_on_a_file import PanelOnAFile, add_panel_arguments, wants_a_panel
from verdicts.management.reading import add_reading_arguments, read_entries

_CLAIMS_AT_A_TIME = 32
_OPTIONS = {name for judge in JUDGES.values() for name in judge.options}
_RETRIES = 5
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ogv")


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        models = parser.add_argument_group("models, by hub name or folder, and endpoints")
        # A key on the command line would show in the list of processes.
        for each in fields(Models):
            if not each.name.endswith("_key"):
                default = f"${variable_of(each.name)}" + (f", or else {each.default}" if each.default else "")
                value = each.name.rpartition("_")[2].upper()
                models.add_argument(
                    f"--{each.name.replace('_', '-')}", metavar=value, help=f"default: {default}"
                )
        asking = parser.add_argument_group("what to ask of them")
        asking.add_argument(
            "--library", metavar="PATH", type=Path, action="append", help="A document, or a folder of them."
        )
        for name, field in JudgeSettings.model_fields.items():
            if name not in _OPTIONS:
                continue
            flag = f"--{name.replace('_', '-')}"
            if field.annotation is bool:
                asking.add_argument(flag, action="store_true", help=field.description)
            else:
                meaning = f"{field.description} Default: {field.default}."
                asking.add_argument(flag, type=type(field.default), metavar="N", help=meaning)
        add_panel_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.loaded_judges = LoadedJudges(Models.from_environment(options), retries=_RETRIES)
        if wants_a_panel(options):
            self._ask_a_panel(options)
            return
        given = {name: options[name] for name in _OPTIONS if options.get(name) is not None}
        uses_classifier = options["classifier_model"] or (
            self.loaded_judges.models.lacking("vision")
            and not self.loaded_judges.models.lacking("classifier")
        )
        self.settings = checked(
            JudgeSettings, given | {"judge": "classifier" if uses_classifier else "vision"}
        )
        self.bad = read = 0
        try:
            library = self._library(options["library"]) if options["library"] else None
            judge = OfflineJudge(self.loaded_judges, self.settings, library, Path(options["file"]).parent)
            with self._entries(options) as entries:
                for first in entries:
                    is_batched = first.case is not None and judge_for(first.case.kind, self.settings) == "nli"
                    batch = [first, *islice(entries, _CLAIMS_AT_A_TIME - 1 if is_batched else 0)]
                    read += len(batch)
                    self._judge(batch, judge)
        except JudgeError as error:
            raise CommandError(str(error)) from None
        if self.bad:
            raise CommandError(f"{self.bad:,} of {read:,} cases could not be judged")
        if not read:
            raise CommandError(f"{options['file']} holds no cases")

    def _ask_a_panel(self, options: dict[str, Any]) -> None:
        try:
            panel = PanelOnAFile(options, self.loaded_judges, self._write, self.say)
        except JudgeError as error:
            raise CommandError(str(error)) from None
        with self._entries(options) as entries:
            (panel.try_it if options["try"] else panel.judge)(entries)
        panel.finish(options["file"])

    def _write(self, line: str) -> None:
        self.print_line(line)
        self.stdout.flush()

    @contextmanager
    def _entries(self, options: dict[str, Any]) -> Iterator[Iterator[Entry]]:
        path = Path(options["file"])
        if path.suffix.lower() in _VIDEO_SUFFIXES:
            video = Case(id=path.name, kind=JUDGES["vision"].kind, judgments=(), media_url=path.name)
            with progress_bar("Judging"):
                yield iter([Entry(1, video)])
            return
        kind = self._likely_kind(options)
        with read_entries(options, "Judging", self.say, kind, to_be_judged=True) as entries:
            yield entries

    def _likely_kind(self, options: dict[str, Any]) -> Kind | None:
        """For cases that are only a text: the kind of the one judge that the flags name."""
        if wants_a_panel(options):
            return JUDGES[RUBRIC].kind
        kinds = {judge.kind for judge in JUDGES.values() if any(options[name] for name in judge.needs)}
        kinds |= {JUDGES["nli"].kind} if options["library"] else set()
        return kinds.pop() if len(kinds) == 1 else None

    def _library(self, paths: Iterable[Path]) -> FileLibrary:
        require("nli")
        files = [
            file
            for path in paths
            for file in (sorted(path.rglob("[!.]*")) if path.is_dir() else [path])
            if not file.is_dir()
        ]
        if not files:
            raise CommandError("--library holds no documents")
        with progress_bar("Reading the library") as progress:
            read = tracked(files, "Reading the library", progress)
            citations = [citation for file in read for citation in read_citations(file)]
            progress("Indexing the library", 0)
            return FileLibrary(self.loaded_judges, citations)

    def _judge(self, batch: list[Entry], judge: OfflineJudge) -> None:
        """A case that fails is printed as it came, so that judging the output again does only what is left."""
        cases = [entry.case for entry in batch if entry.case]
        for kind in {case.kind for case in cases if case.is_unjudged}:
            if judge_for(kind, self.settings) == RUBRIC:
                raise CommandError(
                    "items are judged by a panel: give it --instruction, --labels and --models"
                )
            # Now, so that a judge that cannot be loaded is reported once and not for every case.
            getattr(self.loaded_judges, judge_for(kind, self.settings))
        outcomes = iter(judge.judge(cases))
        for entry in batch:
            problems, case = entry.problems, entry.case
            if case:
                if isinstance(outcome := next(outcomes), JudgeError):
                    problems = [Problem("", str(outcome), case.id, entry.line)]
                else:
                    case = outcome
                self.print_line(json.dumps(case_to_json(case)))
            if problems:
                self.bad += 1
                self.say(InvalidInput(problems))
        self.stdout.flush()
