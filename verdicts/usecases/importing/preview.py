"""What the start of an upload is understood to hold, and what importing it would do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from aggregation import cases as values
from aggregation.engine import aggregate_case
from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.policy import Policy
from aggregation.progress import unheeded
from aggregation.reading.wide.placing import is_wide
from aggregation.reading.wide.proposing import Proposal, WideTable
from aggregation.result import Result
from verdicts.formats.reading import Column, UnplacedColumns, parse_read_options, sheets_in
from verdicts.models import Upload, User
from verdicts.usecases.importing.checking import Check
from verdicts.usecases.importing.files import may_restore
from verdicts.usecases.importing.label_lists import LabelList
from verdicts.usecases.importing.report import Report
from verdicts.usecases.importing.staging import Ready, open_staging
from verdicts.usecases.importing.uploads import label_list, open_upload, policy_choice

_SAMPLES = 8
# Finding an answer in a completion takes longer than counting a vote.
_JUDGMENTS_TRIED = {False: 50_000, True: 2_000}


@dataclass(frozen=True)
class Sample:
    """`result` is of the file's judgments, or the latest in a history that would be restored."""

    line: int
    case: values.Case
    result: Result | None

    @property
    def needs_review(self) -> bool:
        return bool(self.result and self.result["needs_review"])


@dataclass
class ImportPreview:
    """`faults` are problems with the whole file. With any, there is no report."""

    columns: Sequence[Column] = ()
    report: Report | None = None
    samples: list[Sample] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    vote_choices: Sequence[str] = ()
    encoding: str | None = None
    # The report is of the file's start only.
    is_partial: bool = False
    # How many of the first cases were aggregated, and those of them that would go to review.
    tried: int = 0
    doubtful: list[Sample] = field(default_factory=list)
    is_wide: bool = False
    # The file was read as this proposes, and cannot be imported until it is confirmed.
    proposal: Proposal | None = None
    asks_for_labels: bool = False
    labels: LabelList | None = None


def preview_upload(*, upload: Upload, by: User) -> ImportPreview:
    preview = ImportPreview(is_wide=is_wide(parse_read_options(upload.options)), labels=label_list(upload))
    with suppress(FileNotFoundError), upload.file.open("rb") as stored:
        preview.sheets = sheets_in(stored.file)
    try:
        try:
            _read(upload, by, preview)
        except WideTable as table:
            preview.proposal, preview.is_wide = table.proposal, True
            _read(upload, by, preview, upload.options.get("columns", {}) | table.proposal.columns)
    except UnplacedColumns as error:
        preview.columns, preview.faults = error.columns, error.problems
    except InvalidInput as error:
        preview.faults = error.problems
    # Labels that were typed stay open to change, also when they are why the file cannot be read.
    preview.asks_for_labels |= preview.labels is not None
    return preview


def _read(upload: Upload, by: User, preview: ImportPreview, columns: dict[str, str] | None = None) -> None:
    project = upload.project
    with open_upload(upload, preview=True, columns=columns) as file, open_staging() as staging:
        preview.columns, preview.is_partial, preview.encoding = file.columns, file.partial, file.encoding
        # The pass fills this list, also if it then stops to ask.
        preview.vote_choices = file.vote_choices
        preview.is_wide, as_lead = file.is_wide, may_restore(by, project)
        check = Check(
            file, project, staging, as_lead, upload.replace, None, policy_choice(upload), preview.labels
        )
        preview.report, rules = check.run(unheeded), project.policy.rules
        preview.asks_for_labels = (
            file.is_wide and as_lead and project.spec.has_own_labels and not rules.labels
        )
        # An empty list is a lead's answer too.
        if preview.asks_for_labels and "labels" not in upload.options and not rules.aliases:
            preview.labels = check.census.proposal(project.seen_labels)
            if preview.labels:
                strays = check.census.cautions(Kind(project.kind), preview.labels.applied_to(project))
                # The check knew of no list, and what it said of the labels no longer holds.
                outdated = check.census.cautions(Kind(project.kind), rules)
                preview.report.notes = [note for note in preview.report.notes if note not in outdated]
                preview.report.cautions = [*file.cautions, *strays]
        rules = preview.labels.applied_to(project) if preview.labels else rules
        _try_cases(preview, chain.from_iterable(staging.batches()), project.as_spelled_here(rules))


def _try_cases(preview: ImportPreview, cases: Iterator[Ready], rules: Policy) -> None:
    judgments = 0
    for ready in cases:
        sample = Sample(ready.line, ready.case, _result(ready, rules))
        preview.tried += sample.result is not None
        preview.doubtful += [sample] if sample.needs_review else []
        preview.samples += [sample] if len(preview.samples) < _SAMPLES else []
        judgments += max(len(ready.case.judgments), 5)
        if (
            len(preview.samples) == _SAMPLES
            and judgments > _JUDGMENTS_TRIED[ready.case.kind.spec.has_answers]
        ):
            break


def _result(ready: Ready, rules: Policy) -> Result | None:
    if ready.case.is_unjudged:
        return None
    if ready.exported and ready.exported.history.results:
        return ready.exported.history.results[-1].result
    try:
        return aggregate_case(ready.case, rules)
    except InvalidInput:
        return None
