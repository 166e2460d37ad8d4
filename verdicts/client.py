"""A client for a desk's REST API. It needs no Django settings, and never imports Django.

>>> project = Desk("https://desk.example.org", key).project("answers", kind="question")  # doctest: +SKIP
>>> project.send(cases)  # doctest: +SKIP
"""

import json
import re
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self, TypedDict, Unpack, cast

import httpx

from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.many.batches import (
    Cases,
    Reading,
    check_names,
    frame_cases,
    iterated,
    refuse_reading_options,
)
from aggregation.many.data_frames import library_of, records_in
from aggregation.many.mismatches import mismatches
from aggregation.parsing.case import ForAJudge, parse_case
from aggregation.parsing.python_values import as_sent, plain
from aggregation.parsing.writing import case_to_json
from aggregation.policy import Policy
from aggregation.progress import Progress, progress_bar
from aggregation.result import Result

__all__ = ["Desk", "DeskError", "Project", "Sent", "Stats", "StoredCase"]

# Well within the desk's limits, so that one request never holds the database for long.
_BATCH_CASES, _BATCH_BYTES = 1_000, 8 * 2**20
_PASSING = frozenset({429, 502, 503, 504})
_PLACE = re.compile(r"^\[([0-9]+)\]")


class DeskError(Exception):
    """A refusal, or a desk that cannot be reached, in which case `status` is None.

    Each of `problems` has the `case`'s id, the `path` of its field, and a `message`. After `send`, `stored` says how
    many of the cases are stored all the same.
    """

    def __init__(self, detail: str, status: int | None = None, problems: Sequence[Problem] = ()) -> None:
        super().__init__("\n".join(map(str, problems)) or detail)
        self.status, self.problems, self.stored = status, list(problems), 0


@dataclass(frozen=True)
class Sent:
    """How many cases had each outcome. A batch that had to be sent again may count as unchanged."""

    added: int = 0
    updated: int = 0
    replaced: int = 0
    unchanged: int = 0


class Stats(TypedDict):
    total: int
    pending: int
    decided: int
    needs_review: int
    deferred: int
    reviewed: int
    failed: int
    verdicts: dict[str, int]
    flags: dict[str, int]


class StoredCase(TypedDict):
    """The main fields of a case in a list. The API's schema has them all."""

    id: str
    url: str
    page: str
    status: str
    revision: int
    result: Result | None
    final_verdict: str | None
    text: str
    gold: str | None
    metadata: dict[str, Any]


class Desk:
    """A request that fails for a passing reason is sent again, for up to `patience` seconds."""

    def __init__(self, url: str, key: str, *, timeout: float = 120, patience: float = 120) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"the desk's address should start with http:// or https://, not {url!r}")
        if not isinstance(key, str) or not (key := key.strip()) or not key.isascii() or not key.isprintable():
            raise ValueError("that is no API key; `verdicts create_key NAME` prints one")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._http = httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=timeout)
        self._patience, self._has_answered = patience, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def project(self, slug: str, kind: str | None = None) -> "Project":
        """Given a kind, a project that is not there yet is created, which takes an administrator's key."""
        found = self._find(slug)
        if found is None and kind is not None:
            found = self._create(slug, kind)
        if found is None:
            raise DeskError(f"This key is a member of no project {slug!r}. To create it, give its kind.", 404)
        if kind is not None and found["kind"] != kind:
            raise DeskError(
                f"The project {slug!r} is there already, and holds {found['kind']}s, not {kind}s.", 409
            )
        return Project(self, found["slug"], found["kind"])

    def _find(self, slug: str) -> Any:
        # A key that may only send can list its projects, but not open one.
        return next(
            (each for each in self._call("GET", "projects/")["results"] if each["slug"] == slug), None
        )

    def _create(self, slug: str, kind: str) -> Any:
        try:
            return self._call("POST", "projects/", json.dumps({"slug": slug, "kind": kind}))
        except DeskError as error:
            # Another sender made it meanwhile, or a reply was lost.
            if error.status == 409 and (found := self._find(slug)):
                return found
            raise

    def _call(
        self, method: str, route: str, body: str | None = None, query: Mapping[str, Any] | None = None
    ) -> Any:
        """Only for requests that do no harm when they arrive twice."""
        deadline = time.monotonic() + self._patience
        for attempt in count():
            pause = min(0.25 * 2**attempt, 10)
            try:
                reply = self._http.request(method, route, content=body, params=query)
            except httpx.TransportError as error:
                failure = DeskError(
                    f"The desk at {self.url} cannot be reached: {error or type(error).__name__}"
                )
                # An address that never answered is likelier mistyped than down.
                if not self._has_answered:
                    raise failure from error
            else:
                self._has_answered = True
                if reply.is_success and "json" in reply.headers.get("Content-Type", ""):
                    return reply.json()
                failure, asked = _refusal(reply), reply.headers.get("Retry-After", "")
                if reply.status_code not in _PASSING:
                    break
                pause = max(pause, int(asked) if asked.isdecimal() else 0)
            if time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
        raise failure


@dataclass(frozen=True)
class Project:
    desk: Desk
    slug: str
    kind: str

    def send(
        self, cases: Cases, *, replace: bool = False, quiet: bool = False, **reading: Unpack[Reading]
    ) -> Sent:
        """Store any iterable of cases, or a DataFrame. It stops at the first batch that the desk refuses.

        Sending the same again changes nothing, so after an error, mend the case and send them all.
        """
        check_names(reading, Reading)
        outcomes: Counter[str] = Counter()
        try:
            with progress_bar("Sending", delay=1, quiet=quiet) as progress:
                given = self._records(cases, reading, progress, quiet=quiet)
                total = len(given) if isinstance(given, Sized) else 0
                for batch in _batches(iterated(given), self.kind):
                    self._post(batch, outcomes, replace=replace)
                    progress(f"Sent {outcomes.total():,} cases", outcomes.total() / total if total else 0)
        except (DeskError, InvalidInput) as error:
            failure = error if isinstance(error, DeskError) else DeskError("", None, error.problems)
            failure.stored = outcomes.total()
            if failure.stored:
                failure.add_note(
                    f"The first {failure.stored:,} cases are stored. Sending them again is safe."
                )
            raise failure from None
        return Sent(**outcomes)

    def wait(self, timeout: float | None = None, *, quiet: bool = False) -> Stats:
        """The counts, once nothing is pending. Raises TimeoutError after `timeout` seconds."""
        start, most = time.monotonic(), 0
        with progress_bar("Aggregating", delay=1, quiet=quiet) as progress:
            while pending := (stats := self.stats())["pending"]:
                most, waited = max(most, pending), time.monotonic() - start
                if timeout is not None and waited >= timeout:
                    raise TimeoutError(f"{pending:,} cases are still pending. Is a worker running?")
                progress(f"{pending:,} pending", 1 - pending / most)
                time.sleep(min(0.1 + waited / 10, 2))
        return stats

    def stats(self) -> Stats:
        return cast(Stats, self._get("stats/"))

    def cases(self, **filters: Any) -> Iterator[StoredCase]:
        """All that match, as in `cases(status="needs_review", metadata={"model": "small"})`."""
        fields = {f"metadata.{name}": value for name, value in filters.pop("metadata", {}).items()}
        query = {"page_size": 500} | {
            name: value for name, value in plain(filters | fields).items() if value is not None
        }
        while True:
            page = self._get("cases/", query)
            yield from page["results"]
            if not page["next"]:
                return
            # Only the cursor is taken from the link, so that the key goes to no other address.
            query["cursor"] = httpx.URL(page["next"]).params["cursor"]

    def _get(self, route: str, query: Mapping[str, Any] | None = None) -> Any:
        return self.desk._call("GET", f"projects/{self.slug}/{route}", query=query)

    def _records(self, cases: Cases, reading: Reading, progress: Progress, *, quiet: bool) -> Iterable[Any]:
        records = records_in(cases) if library_of(cases) else cases
        if records is not None:
            refuse_reading_options(reading)
            return records
        try:
            policy, has_judge = self._get("policy/"), bool(self._get("judge/")["judge"])
        except DeskError as error:
            # A key that may only send is not told.
            if error.status != 403:
                raise
            policy, has_judge = {}, False
        labels = policy.get("labels")
        found = frame_cases(cases, reading, progress, labels, Kind(self.kind), to_be_judged=has_judge)
        for caution in mismatches(found.cases, Policy(aliases=policy["aliases"])) if policy else ():
            warnings.warn(caution, stacklevel=3)
        if not quiet:
            sys.stderr.writelines(f"{note}\n" for note in found.notes)
        return list(map(case_to_json, found.cases))

    def _post(self, batch: list[str], outcomes: Counter[str], *, replace: bool) -> None:
        try:
            receipt = self.desk._call(
                "POST", f"projects/{self.slug}/cases/", f"[{','.join(batch)}]", {"replace": replace}
            )
        except DeskError as error:
            if error.status != 413 or len(batch) == 1:
                raise _moved(error, outcomes.total()) from None
            # A proxy in front of the desk may have a lower limit.
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                self._post(half, outcomes, replace=replace)
        else:
            outcomes.update(each["outcome"] for each in receipt["cases"])


def _batches(cases: Iterable[Any], kind: str) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for place, case in enumerate(cases):
        written = _as_json(as_sent(case), place, kind)
        if batch and (len(batch) == _BATCH_CASES or size + len(written) > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(written)
        size += len(written)
    if batch:
        yield batch


def _as_json(case: Any, place: int, kind: str) -> str:
    try:
        return json.dumps(case, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        problems = [Problem("", f"cannot be sent as JSON: {error}")]
    try:
        # The desk's own check can name the field.
        parse_case(case, judge=ForAJudge(Kind(kind)))
    except InvalidInput as error:
        problems = error.problems
    raise InvalidInput(problem.under(f"[{place}]") for problem in problems)


def _moved(error: DeskError, start: int) -> DeskError:
    """The desk counts places from the start of a batch, and the caller from the start of all."""
    if error.status == 413:
        return DeskError("", 413, [Problem(f"[{start}]", "is too large for one request")])
    problems = [
        replace(each, path=_PLACE.sub(lambda at: f"[{start + int(at[1])}]", each.path))
        for each in error.problems
    ]
    return DeskError(str(error), error.status, problems)


def _refusal(reply: httpx.Response) -> DeskError:
    try:
        body = reply.json()
        problems = [Problem(each["path"], each["message"], each["case"]) for each in body["errors"]]
        return DeskError(body["detail"], reply.status_code, problems)
    except (ValueError, KeyError, TypeError):
        moved = f", and points to {reply.headers['Location']}" if reply.has_redirect_location else ""
        told = f"{reply.url} answered {reply.status_code} {reply.reason_phrase}, not as a desk does{moved}."
        return DeskError(told, reply.status_code)
