from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from django.core.management.base import CommandError
from django.db import OperationalError

from aggregation.labels import Kind
from aggregation.progress import progress_bar
from aggregation.reading.tables.rejects import TableRejects
from verdicts.formats.reading import CaseFile, parse_read_options
from verdicts.formats.tables.rejects_workbook import write_workbook
from verdicts.management.base import DeskCommand, project_named
from verdicts.management.policy_options import add_label_arguments
from verdicts.management.reading import add_reading_arguments, read_file
from verdicts.models.bulk import expect_many_writes
from verdicts.site.tuning import tune_garbage_collector
from verdicts.usecases.importing.file_policies import PolicyChoice, PolicyStatus
from verdicts.usecases.importing.files import await_results, check_kind, import_file, project_to_fill
from verdicts.usecases.importing.label_lists import LabelList
from verdicts.usecases.importing.mappings import last_mappings
from verdicts.usecases.importing.report import Report
from verdicts.usecases.store.resend_rules import Effect

_POLICY_WORDS = {
    PolicyStatus.RESTORED: "the file's, put in force",
    PolicyStatus.SAME: "the file's is the same as the project's",
    PolicyStatus.OFFERED: "the project's; to put the file's in force, run this again with --policy file",
    PolicyStatus.UNKNOWN: "the project's, since the file lacks the settings of its own",
}


class Command(DeskCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add_reading_arguments(parser)
        add_label_arguments(parser)
        parser.add_argument("--project", metavar="SLUG", required=True, help="it is created if it is new")
        parser.add_argument("--replace", action="store_true", help="make each case exactly what the file has")
        parser.add_argument("--dry-run", action="store_true", help="check the file, and store nothing")
        parser.add_argument(
            "--skip-bad", action="store_true", help="import the good cases, even if some are bad"
        )
        parser.add_argument(
            "--rejects",
            metavar="FILE",
            help="write the bad cases here, to mend and import again; a table's can go in an .xlsx file",
        )
        parser.add_argument(
            "--policy",
            choices=[each.value for each in PolicyChoice],
            help="whose policy is in force after an export is restored; by default the file's in an unused project",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_to_fill(options["project"])
        is_new = project.pk is None
        check_kind(project, options["kind"])
        tune_garbage_collector()
        expect_many_writes()
        with progress_bar("Reading") as progress, self._advising_after_an_outage():
            with (
                read_file(
                    options,
                    None if is_new else Kind(project.kind),
                    to_be_judged=bool(project.judge),
                    takes_bare=not is_new and project.desk_kind.is_fact_checked,
                    usual_labels=None if is_new else project.policy.rules.labels,
                    recall=last_mappings(project),
                ) as file,
                _rejects(options, file) as rejects,
            ):
                flags = {name: options[name] for name in ("replace", "skip_bad", "dry_run")}
                flags["policy"] = options["policy"] and PolicyChoice(options["policy"])
                flags["labels"] = LabelList.asked_for(parse_read_options(options))
                report = import_file(
                    file=file,
                    project=project,
                    by=None,
                    rejects=rejects,
                    progress=progress,
                    aggregating=True,
                    **flags,
                )
            if not report.refused and not options["dry_run"]:
                await_results(project=project_named(project.slug), progress=progress)
        self._tell_of_the_file(report, options["rejects"])
        if report.refused:
            advice = f" To import the other {report.good:,}, add --skip-bad." if report.good else ""
            raise CommandError(
                f"{report.bad:,} of {report.bad + report.good:,} cases are bad, so nothing was stored.{advice}"
            )
        target = f"the new {project.kind} project" if is_new else "project"
        opening = "Dry run: nothing was stored. This would go" if options["dry_run"] else "Imported"
        self.say(f"{opening} into {target} '{project.slug}':")
        self._tell_counts(report)

    @contextmanager
    def _advising_after_an_outage(self) -> Iterator[None]:
        try:
            yield
        except OperationalError:
            self.say("Some of the cases may be stored. Running this again adds the rest, and none twice.")
            raise

    def _tell_of_the_file(self, report: Report, rejects: str | None) -> None:
        for line in (f"Read as {report.format}.", *report.notes, *report.problems):
            self.say(line)
        if report.bad and rejects:
            written = "XLSX" if _is_workbook(rejects) else report.rejects_suffix[1:].upper()
            self.say(f"The bad cases are in {rejects}, as {written}.")

    def _tell_counts(self, report: Report) -> None:
        skipped = f", {report.bad:,} skipped as bad" if report.bad else ""
        self.say(f"  cases      {_counts(report.tally.cases)}{skipped}")
        self.say(f"  judgments  {_counts(report.tally.judgments)}")
        if report.tally.restored:
            self.say(f"  histories  {report.tally.restored:,} restored")
        if report.policy:
            self.say(f"  policy     {_POLICY_WORDS[report.policy.status]}")


def _counts(counts: Counter[Effect]) -> str:
    return ", ".join(f"{counts[each]:,} {each}" for each in Effect if counts[each] or each is Effect.ADDED)


@contextmanager
def _rejects(options: dict[str, Any], cases: CaseFile) -> Iterator[BinaryIO | None]:
    if not options["rejects"]:
        yield None
        return
    path = Path(options["rejects"])
    inputs = [name for name in (options["file"], options["prompts"]) if name and name != "-"]
    if _is_workbook(path) and not cases.columns:
        raise CommandError("only a table's bad cases can go in a workbook; give --rejects a .jsonl file")
    try:
        if path.exists() and any(map(path.samefile, inputs)):
            raise CommandError("--rejects would overwrite the file that is being imported")
        file = path.open("wb")
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
    with file:
        if not _is_workbook(path):
            yield file
            return
        with TemporaryFile() as table:
            yield table
            table.seek(0)
            write_workbook(table, TableRejects.suffix, file)


def _is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".xlsx"
