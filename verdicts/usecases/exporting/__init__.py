"""Cases with their results and reviews, as files. They are read in batches, so memory does not grow with them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from aggregation.errors import InvalidInput
from aggregation.progress import Progress, unheeded
from aggregation.text import quote
from verdicts.formats import parquet
from verdicts.formats.spreadsheets import csv_chunks, xlsx_chunks
from verdicts.kinds import KINDS
from verdicts.models import Case, Project, User
from verdicts.usecases.exporting.claim_reviews import claim_reviews
from verdicts.usecases.exporting.lines import json_lines
from verdicts.usecases.exporting.selection import Selection
from verdicts.usecases.exporting.table import TYPES, header_of, table_rows


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    content_type: str
    write: Callable[[Selection], Iterator[bytes]]
    # Why this installation cannot write it, if it cannot.
    lack: Callable[[], str | None] = lambda: None


FORMATS = {
    "jsonl": Format("JSON Lines, with everything", "jsonl", "application/jsonl", json_lines),
    "csv": Format(
        "CSV", "csv", "text/csv; charset=utf-8", lambda each: csv_chunks(header_of(each), table_rows(each))
    ),
    "xlsx": Format(
        "Excel",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        lambda each: xlsx_chunks(header_of(each), table_rows(each)),
    ),
    "parquet": Format(
        "Parquet",
        "parquet",
        "application/vnd.apache.parquet",
        lambda each: parquet.parquet_chunks(header_of(each), table_rows(each), TYPES),
        parquet.lack,
    ),
    "claimreview": Format("ClaimReview, of reviewed claims", "json", "application/ld+json", claim_reviews),
}


def formats_of(project: Project) -> dict[str, Format]:
    of_others = {name for kind in KINDS.values() for name in kind.own_exports} - {
        *project.desk_kind.own_exports
    }
    return {name: each for name, each in FORMATS.items() if name not in of_others}


def export_cases(
    *,
    project: Project,
    cases: QuerySet[Case],
    format: str,
    pages: str,
    by: User | None,
    progress: Progress = unheeded,
) -> Iterator[bytes]:
    """`pages` is the address that a case's number follows. `by` is None for the command line, which sees all."""
    formats = formats_of(project)
    if format not in formats:
        raise InvalidInput.at(
            "format", f"{quote(format)} is not one for {project.kind}s: {', '.join(formats)}"
        )
    if lack := formats[format].lack():
        raise InvalidInput.at("format", lack)
    return formats[format].write(Selection(project, cases, pages, by, progress))
