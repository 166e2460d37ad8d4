"""The `history` field of an exported case. Every format that was ever written must stay readable."""

import base64
import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, model_validator

from aggregation.errors import InvalidInput, problems_in
from aggregation.parsing.fields import Name, Text, read_moment
from aggregation.parsing.metadata import storable
from aggregation.result import Result
from aggregation.text import quote
from verdicts.formats.fact_checks import AddedSource, PastFactCheck, Stance

FORMAT = 2


def digest_of(settings: Mapping[str, Any]) -> str:
    """The name under which an export writes a policy's settings, once."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]


def seal(fields: Mapping[str, Any]) -> str:
    """Keeps what the reader must not see out of their sight, and in the file. It is no encryption."""
    return base64.b64encode(json.dumps(fields, default=datetime.isoformat).encode()).decode()


def _unsealed(data: dict[str, Any]) -> dict[str, Any]:
    if "sealed" not in data:
        return data
    try:
        return data | dict(json.loads(base64.b64decode(data["sealed"], validate=True)), sealed=None)
    except (TypeError, ValueError, RecursionError):
        raise ValueError("has a `sealed` field that is damaged; export the case again") from None


def _plausible(moment: datetime) -> datetime:
    if not 2000 <= moment.year <= datetime.now(UTC).year + 1:
        raise ValueError(f"is in the year {moment.year}, when nothing can have happened to a case")
    return moment


Revision = Annotated[int, Field(ge=1, le=2**30)]
Place = Annotated[int, Field(ge=0, le=2**30)]
# Of any length, since a desk may hold notes from before they had a limit.
Written = Annotated[str, Field(strict=True)]
When = Annotated[datetime, BeforeValidator(read_moment), AfterValidator(_plausible)]


class PastPolicy(BaseModel):
    version: Revision
    digest: Name


class PastResult(BaseModel):
    revision: Revision
    at: When
    engine_version: Annotated[str, Field(max_length=32)]
    policy: PastPolicy
    result: Result | None = None
    failure: Text = ""


class PastReview(BaseModel):
    revision: Revision
    at: When
    by: Name
    stage: Name
    reasons: list[Name] = []
    verdict: Written | None
    typed: Written = ""
    rating: Name = ""
    overrules: bool
    note: Written = ""
    seconds: Annotated[float, Field(ge=0, le=2**32)] | None = None
    # The id of the claim whose verdict it took.
    duplicate_of: Name | None = None
    # Whether it is the decision that stands, or a first review that waits for its second.
    role: Literal["standing", "waiting"] | None = None


class PastEvent(BaseModel):
    kind: Name
    revision: Revision
    at: When
    by: Name | None = None
    note: Written = ""
    details: dict[str, Any] = {}


class PastNotice(BaseModel):
    """One with no note tells of the review that has the same time."""

    kind: Literal["mentioned", "reversed"]
    to: Name
    by: Name
    at: When
    note: Text = ""


class ReplacedJudgment(BaseModel):
    position: Place
    added_in: Revision
    replaced_in: Revision
    judgment: dict[str, Any]


class PastAlarm(BaseModel):
    at: When
    # Empty once it is over.
    reason: Text = ""


class History(BaseModel):
    format: Literal[1, 2]
    # The one that was in force at the export. Format 1 does not say.
    policy: PastPolicy | None = None
    # Settings by digest, of the policies that no earlier line has given.
    policies: dict[Name, dict[str, Any]] = {}
    alarm: PastAlarm | None = None
    revision: Revision
    created_at: When
    queued_at: When | None = None
    holds: list[Name] = []
    is_audited: bool = False
    is_deferred: bool = False
    # The case's own, where it was sealed.
    gold: Text | None = None
    signed_verdict: Written | None = None
    left_out: dict[Name, Text] = {}
    merged: dict[Text, Text] = {}
    sources: dict[Name, AddedSource] = {}
    stances: dict[Name, Stance] = {}
    fact_check: PastFactCheck | None = None
    # The revision that added each current judgment, by key, where it is not the first.
    added_in: dict[Name, Revision] = {}
    replaced: list[ReplacedJudgment] = []
    results: list[PastResult] = []
    reviews: list[PastReview] = []
    events: list[PastEvent] = []
    inbox: list[PastNotice] = []

    @model_validator(mode="after")
    def _check_revisions(self) -> Self:
        revisions = [result.revision for result in self.results]
        if revisions != sorted(set(revisions)) or any(each > self.revision for each in revisions):
            raise ValueError(
                "should have one result for a revision, in order, and none past the case's revision"
            )
        if not {review.revision for review in self.reviews} <= set(revisions):
            raise ValueError("has a review of a result that is not there")
        if any(
            each > self.revision for each in (*self.added_in.values(), *(e.revision for e in self.events))
        ):
            raise ValueError("has a judgment or an event past the case's revision")
        if not all(old.added_in < old.replaced_in <= self.revision for old in self.replaced):
            raise ValueError(
                "has a judgment that was replaced before it was added, or past the case's revision"
            )
        return self

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        roles = [review.role for review in self.reviews if review.role]
        if len(roles) != len(set(roles)):
            raise ValueError("should have at most one standing review and one waiting review")
        return self

    @property
    def has_peoples_work(self) -> bool:
        by_people = any(event.kind not in ("received", "imported") for event in self.events)
        edits = self.left_out or self.merged or self.sources or self.stances
        holds = set(self.holds) - {"no_sources"}
        return self.signed_verdict is not None or bool(
            by_people or self.reviews or holds or edits or self.fact_check
        )


def parse_history(data: object) -> History:
    if not isinstance(data, dict) or "format" not in data:
        raise InvalidInput.at("history", "is reserved for exports; keep a field of your own in `metadata`")
    if data["format"] not in (1, FORMAT):
        message = f"should be 1 or {FORMAT}, not {quote(data['format'])}; a later release may have written it"
        raise InvalidInput.at("history.format", message)
    try:
        fields = storable(_unsealed(data), max_depth=64)
        return History.model_validate(_with_policies_apart(fields) if fields["format"] == 1 else fields)
    except ValidationError as error:
        raise InvalidInput(problem.under("history") for problem in problems_in(error)) from None
    except ValueError as error:
        raise InvalidInput.at("history", str(error)) from None


def _with_policies_apart(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has a policy's settings in every result."""
    policies = {}
    results = fields.get("results")
    for result in results if isinstance(results, list) else ():
        policy = result.get("policy") if isinstance(result, dict) else None
        if isinstance(policy, dict) and isinstance(settings := policy.get("settings"), dict):
            policy["digest"] = digest_of(settings)
            policies[policy["digest"]] = settings
    return fields | {"policies": policies}
