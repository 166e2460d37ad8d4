"""What a sign-off has to show: its progress while it is open, and then its record."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.signing.progress import Finding, Role
from aggregation.text import quote
from verdicts.formats.spreadsheets import csv_chunks, xlsx_chunks
from verdicts.models import BatchCase, SignOff, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.review.blindness import hidden_from
from verdicts.usecases.review.queue import LEASE
from verdicts.usecases.signing.findings import progress_of

HEADER = (
    "id",
    "verdict",
    "decided_by",
    "machine_verdict",
    "role",
    "turn",
    "finding",
    "stake",
    "reviewer",
    "revision",
    "has_left",
)
EXTENSIONS = ("csv", "xlsx", "jsonl")
SECONDS_A_REVIEW = 30
_PACE_FROM = 50
_AT_A_TIME = 2_000


@dataclass(frozen=True)
class Forecast:
    """Likely ranges. Until reviewers have shown their pace, a review is taken to last `SECONDS_A_REVIEW`."""

    reviews: tuple[int, int]
    minutes: tuple[int, int]
    is_timed: bool


@dataclass(frozen=True)
class Record:
    sign_off: SignOff
    # Reviews and the errors that they found, by role.
    reviews: dict[str, int]
    errors: dict[str, int]
    undecidable: int
    reviewers: dict[str, int]
    # These two would let a reviewer foresee the sample, so they are empty while it is open.
    seed: str | None
    sample: list[str]
    forecast: Forecast | None

    @property
    def is_all_checked(self) -> bool:
        return not self.sign_off.batch.filter(has_left=False, answer=None).exists()


def record_of(sign_off: SignOff) -> Record:
    turns = list(
        sign_off.batch.filter(turn__isnull=False).defer("answer", "machine_verdict", "gold").order_by("turn")
    )
    done = [each for each in turns if each.finding not in (Finding.OPEN, Finding.UNKNOWN)]
    sample = [each.external_id for each in turns if each.role == Role.SAMPLE and each.finding != Finding.OPEN]
    return Record(
        sign_off=sign_off,
        reviews=dict(Counter(each.role for each in done)),
        errors=dict(Counter(each.role for each in done if each.finding == Finding.WRONG)),
        undecidable=sum(each.finding == Finding.UNDECIDABLE for each in done),
        reviewers=dict(Counter(each.reviewer for each in done if each.reviewer).most_common()),
        seed=None if sign_off.is_open else sign_off.seed,
        sample=[] if sign_off.is_open else sample,
        forecast=_forecast(sign_off, done) if sign_off.is_open else None,
    )


def _forecast(sign_off: SignOff, done: list[BatchCase]) -> Forecast:
    from aggregation.signing.plan import reviews_to_go  # Loads scipy.

    fewest, most = reviews_to_go(progress_of(sign_off))
    times = sorted(each.reviewed_at for each in done if each.reviewed_at)[-_PACE_FROM:]
    # Of the whole team, without its breaks.
    gaps = [
        (later - earlier).total_seconds() for earlier, later in pairwise(times) if later - earlier < LEASE
    ]
    is_timed = len(gaps) >= 5
    minutes = (fmean(gaps) if is_timed else SECONDS_A_REVIEW) / 60
    return Forecast(
        (fewest, most), (max(round(fewest * minutes), 1), max(round(most * minutes), 1)), is_timed
    )


def verdicts_file(sign_off: SignOff, extension: str, by: User) -> Iterator[bytes]:
    """A row for each case that the batch began with."""
    if sign_off.is_open:
        raise Conflict.at("", "this sign-off is still open, and has no verdicts yet")
    rows = _rows(sign_off, by)
    if extension == "jsonl":
        return (f"{json.dumps(dict(zip(HEADER, row, strict=True)))}\n".encode() for row in rows)
    if extension not in EXTENSIONS:
        raise InvalidInput.at("format", f"should be csv, xlsx or jsonl, not {quote(extension)}")
    return (csv_chunks if extension == "csv" else xlsx_chunks)(HEADER, rows)


def _rows(sign_off: SignOff, by: User) -> Iterator[list[Any]]:
    hidden = set(sign_off.project.cases.filter(hidden_from(by)).values_list("pk", flat=True))
    members, last = sign_off.batch.order_by("pk"), 0
    while part := list(members.filter(pk__gt=last)[:_AT_A_TIME]):
        for each in part:
            is_shown = each.case_id not in hidden
            is_signed = not (sign_off.reason or each.has_left)
            basis = "person" if each.review_number else "gold" if each.gold else "machine"
            yield [
                each.external_id,
                each.verdict or None if is_shown and is_signed else None,
                (basis if is_shown else "hidden until its review") if is_signed else None,
                each.machine_verdict or None if is_shown else None,
                *(
                    each.role or None,
                    each.turn,
                    each.finding or None if is_shown else None,
                    each.stake or None,
                ),
                *(each.reviewer or None, each.revision, each.has_left),
            ]
        last = part[-1].pk
