"""JSON Lines that lose nothing: each case as it could be sent, and its `history` (see `formats.history`)."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import Any, TypeVar

from aggregation import cases as values
from aggregation.parsing.writing import case_to_json, judgment_to_json
from verdicts.formats.fact_checks import PastFactCheck
from verdicts.formats.history import FORMAT, digest_of, seal
from verdicts.models import (
    Case,
    Event,
    FactCheck,
    Notice,
    Policy,
    Project,
    Review,
    Status,
    VerificationResult,
    judgment_model,
)
from verdicts.usecases.exporting.selection import MARKS, Selection, marks_of
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.review.blindness import Sight
from verdicts.usecases.store.analysts_evidence import SOURCES, STANCES
from verdicts.usecases.store.case_values import in_batches, value_of

Row = TypeVar("Row", Event, Notice, Review, VerificationResult)

_encode = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode
# Legal inside JSON, but some readers of lines would break there.
_LINE_BREAKS = {mark: f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


@dataclass(frozen=True)
class _Past:
    """The rows of one case. They are read after it, so those of a later revision are passed over."""

    judgments: list[tuple[int, int, int | None, values.Judgment]]
    results: list[VerificationResult]
    reviews: list[Review]
    events: list[Event]
    notices: list[Notice]
    fact_check: FactCheck | None


class _Policies:
    """A policy can be far longer than a case, so only the first line that names it has its settings."""

    def __init__(self, project: Project) -> None:
        self._in_force = project.own_policies.latest("version").pk
        self._names: dict[int, dict[str, Any]] = {}
        self._written: set[str] = set()

    def name_of(self, row: int) -> dict[str, Any]:
        return self._names[row]

    def introduce(self, results: list[VerificationResult]) -> dict[str, Any]:
        """A history's fields for the policy in force, and for the settings that are new with these results."""
        new = {}
        for row in (self._in_force, *(result.policy_id for result in results)):
            if row not in self._names:
                policy = Policy.objects.get(pk=row)
                digest = digest_of(policy.settings)
                self._names[row] = {"version": policy.version, "digest": digest}
                if digest not in self._written:
                    self._written.add(digest)
                    new[digest] = policy.settings
        return {"policy": self._names[self._in_force]} | ({"policies": new} if new else {})


def json_lines(selection: Selection) -> Iterator[bytes]:
    is_lead = selection.by is None or may(selection.by, Action.MANAGE, selection.project)
    policies = _Policies(selection.project)
    for batch in selection.batches():
        for cases in in_batches(batch):
            lines = []
            for case, past in zip(cases, _pasts(selection, cases), strict=True):
                line = _line(selection, case, past, policies)
                _withhold(line, selection.sight, case, past.reviews, keep_first_reviews=is_lead)
                lines.append(_encode(line) + "\n")
            text = "".join(lines)
            for mark, escape in _LINE_BREAKS.items():
                text = text.replace(mark, escape)
            yield text.encode()


def _pasts(selection: Selection, cases: list[Case]) -> Iterator[_Past]:
    judgments: dict[int, list[Any]] = defaultdict(list)
    rows = judgment_model(selection.project.kind).objects.filter(case__in=cases)
    for (row, *place), value in rows.with_values("case", "position", "added_in", "replaced_in"):
        judgments[row].append((*place, value))
    results = _by_case(VerificationResult.objects.filter(case__in=cases).order_by("revision"))
    reviews = _by_case(Review.objects.filter(case__in=cases).select_related("by", "duplicate").order_by("pk"))
    checks = {check.case_id: check for check in FactCheck.objects.filter(case__in=cases)}
    events = _by_case(Event.objects.filter(case__in=cases).select_related("by").order_by("pk"))
    notices = _by_case(Notice.objects.filter(case__in=cases).select_related("user").order_by("pk"))
    for case in cases:
        known = [result for result in results[case.pk] if result.revision <= case.decided_revision]
        rows_known = {result.pk for result in known}
        yield _Past(
            sorted((each for each in judgments[case.pk] if each[1] <= case.revision), key=itemgetter(0, 1)),
            known,
            [review for review in reviews[case.pk] if review.result_id in rows_known],
            [event for event in events[case.pk] if event.revision <= case.revision],
            notices[case.pk],
            checks.get(case.pk),
        )


def _by_case(rows: Iterable[Row]) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.case_id].append(row)
    return grouped


def _line(selection: Selection, case: Case, past: _Past, policies: _Policies) -> dict[str, Any]:
    current, replaced = [], []
    for position, added_in, replaced_in, value in past.judgments:
        if replaced_in is None or replaced_in > case.revision:
            current.append((added_in, value))
        else:
            place = {"position": position, "added_in": added_in, "replaced_in": replaced_in}
            replaced.append(place | {"judgment": judgment_to_json(value)})
    revisions = {result.pk: result.revision for result in past.results}
    history = {
        "format": FORMAT,
        # These two are for readers. An import works them out from the rest.
        "status": case.status,
        "final_verdict": _final_verdict(case, past),
        "revision": case.revision,
        "created_at": case.created_at,
        "queued_at": case.queued_at,
        "holds": case.holds,
        **dict(zip(MARKS, marks_of(case), strict=True)),
        "left_out": case.edits.get("left_out", {}),
        "merged": case.edits.get("merged", {}),
        "added_in": {value.key: added_in for added_in, value in current if added_in > 1},
        "replaced": replaced,
        **policies.introduce(past.results),
        "results": [_result(result, policies) for result in past.results],
        "reviews": [_review(review, case, revisions[review.result_id]) for review in past.reviews],
        "events": [_event(event) for event in past.events],
    }
    if past.notices:
        history["inbox"] = [_notice(notice) for notice in past.notices]
    history |= {name: case.edits[name] for name in (SOURCES, STANCES) if case.edits.get(name)}
    if past.fact_check:
        history["fact_check"] = {name: getattr(past.fact_check, name) for name in PastFactCheck.model_fields}
    if case.status == Status.DEFERRED:
        history["is_deferred"] = True
    if case.signed_verdict is not None:
        history["signed_verdict"] = case.signed_verdict
    if selection.project.alarmed_at:
        history["alarm"] = {"at": selection.project.alarmed_at, "reason": selection.project.alarm}
    sent = case_to_json(value_of(selection.project, case, (value for _, value in current)))
    return sent | {"history": history}


def _withhold(
    line: dict[str, Any], sight: Sight, case: Case, reviews: list[Review], *, keep_first_reviews: bool
) -> None:
    """What the reader may not see yet is sealed, so that the file still restores whole.

    Other people's waiting first reviews are in it at all only for a lead.
    """
    history, unseen = line["history"], sight.unseen_reviews(case, reviews)
    written = list(zip(reviews, history["reviews"], strict=True))
    sealed = {"reviews": [fields for review, fields in written if keep_first_reviews or review not in unseen]}
    if "fact_check" in history and (unseen or sight.hides_verdict(case)):
        check = history.pop("fact_check")
        sealed |= {"fact_check": check} if keep_first_reviews or not unseen else {}
    if sight.hides_verdict(case):
        sealed |= {"results": history["results"], "events": history["events"], "gold": line.pop("gold", None)}
        sealed["signed_verdict"] = history.pop("signed_verdict", None)
        sealed["inbox"] = history.pop("inbox", [])
        events = [event for event in history["events"] if not sight.hides_event(case, event["kind"])]
        history |= {"final_verdict": None, "results": [], "reviews": [], "events": events}
        history["sealed"] = seal(sealed)
    elif unseen:
        history["reviews"] = [fields for review, fields in written if review not in unseen]
        if keep_first_reviews:
            history["sealed"] = seal(sealed)


def _final_verdict(case: Case, past: _Past) -> str | None:
    case.latest_result = past.results[-1] if past.results else None
    return case.full_verdict


def _result(result: VerificationResult, policies: _Policies) -> dict[str, Any]:
    return {
        "revision": result.revision,
        "at": result.created_at,
        "engine_version": result.engine_version,
        "policy": policies.name_of(result.policy_id),
        "result": result.data,
        "failure": result.failure,
    }


def _review(review: Review, case: Case, revision: int) -> dict[str, Any]:
    return {
        "revision": revision,
        "at": review.created_at,
        "by": review.author,
        "stage": review.stage,
        "reasons": review.reasons,
        "verdict": review.verdict or None,
        **({"typed": review.typed} if review.typed else {}),
        **({"duplicate_of": review.duplicate.original} if hasattr(review, "duplicate") else {}),
        "rating": review.rating,
        "overrules": review.overrules,
        "note": review.note,
        **({} if review.seconds is None else {"seconds": review.seconds}),
        "role": {case.review_id: "standing", case.first_review_id: "waiting"}.get(review.pk),
    }


def _event(event: Event) -> dict[str, Any]:
    return {
        "kind": event.kind,
        "revision": event.revision,
        "at": event.created_at,
        "by": event.author,
        "note": event.note,
        "details": event.details,
    }


def _notice(notice: Notice) -> dict[str, Any]:
    return {
        "kind": notice.kind,
        "to": str(notice.user),
        "by": notice.author,
        "at": notice.created_at,
        "note": notice.note,
    }
