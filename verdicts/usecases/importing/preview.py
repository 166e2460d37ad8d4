"""What the start of an upload is understood to hold, and what importing it would do."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from aggregation import cases as values
from aggregation.engine import aggregate_case
from aggregation.errors import InvalidInput, Problem
from aggregation.result import Result
from verdicts.formats.reading import Column, UnplacedColumns, sheets_in
from verdicts.models import Project, Upload, User
from verdicts.usecases.importing.checking import Check
from verdicts.usecases.importing.files import may_restore, unheeded
from verdicts.usecases.importing.report import Report
from verdicts.usecases.importing.staging import Ready, open_staging
from verdicts.usecases.importing.uploads import open_upload, policy_choice

_SAMPLES = 8


@dataclass(frozen=True)
class Sample:
    """`result` is of the file's judgments, or the latest in a history that would be restored."""

    line: int
    case: values.Case
    result: Result | None


@dataclass
class ImportPreview:
    """`faults` are problems with the whole file. With any, there is no report."""

    columns: Sequence[Column] = ()
    report: Report | None = None
    samples: list[Sample] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    encoding: str | None = None
    # The report is of the file's start only.
    is_partial: bool = False


def preview_upload(*, upload: Upload, by: User) -> ImportPreview:
    project, preview = upload.project, ImportPreview()
    with suppress(FileNotFoundError), upload.file.open("rb") as stored:
        preview.sheets = sheets_in(stored.file)
    try:
        with open_upload(upload, preview=True) as file, open_staging() as staging:
            preview.columns, preview.is_partial, preview.encoding = file.columns, file.partial, file.encoding
            check = Check(
                file, project, staging, may_restore(by, project), upload.replace, None, policy_choice(upload)
            )
            preview.report = check.run(unheeded)
            first = islice(chain.from_iterable(staging.batches()), _SAMPLES)
            preview.samples = [Sample(each.line, each.case, _result(each, project)) for each in first]
    except UnplacedColumns as error:
        preview.columns, preview.faults = error.columns, error.problems
    except InvalidInput as error:
        preview.faults = error.problems
    return preview


def _result(ready: Ready, project: Project) -> Result | None:
    if ready.case.is_unjudged:
        return None
    if ready.exported and ready.exported.history.results:
        return ready.exported.history.results[-1].result
    try:
        return aggregate_case(ready.case, project.policy.rules)
    except InvalidInput:
        return None
