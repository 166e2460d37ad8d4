from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.db import models
from django.db.models import F, Q
from django.db.models.base import ModelState
from django.utils import timezone

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.result import Result
from aggregation.text import shorten
from aggregation.voting.doubt import doubt_of
from verdicts.models.fields import JSONTextField, NameSetField
from verdicts.models.projects import Project
from verdicts.models.users import User

if TYPE_CHECKING:
    from verdicts.models.history import VerificationResult
    from verdicts.models.judging import Judging
    from verdicts.models.reviews import Review
    from verdicts.models.sign_offs import BatchCase


class Status(models.TextChoices):
    PENDING = "pending"
    DECIDED = "decided"
    NEEDS_REVIEW = "needs_review", "Needs review"
    # It needs review, but the policy's `reviews_per_day` leaves no place for it in the queue yet.
    DEFERRED = "deferred"
    REVIEWED = "reviewed"
    FAILED = "failed"


class Hold(models.TextChoices):
    """A reason for review that belongs to the case, and so outlasts any one result."""

    FLAGGED = "flagged", "Flagged by a person"
    APPEALED = "appealed", "Appealed"
    ASSIGNED = "assigned", "Assigned for review"
    HANDED_BACK = "handed_back", "Handed back"
    EDITED = "edited", "Edited by an analyst"
    NO_SOURCES = "no_sources", "No sources"
    REOPENED = "reopened", "Reopened"
    SECOND_REVIEW = "second_review", "Needs a second review"
    DISAGREEMENT = "disagreement", "Reviewers disagree"
    ESCALATED = "escalated", "Escalated"
    AUDIT = "audit", "Random audit"
    SIGN_OFF = "sign_off", "Sign-off"


# The record of work. A broker's message only wakes a worker to look at it.
UNDECIDED = Q(decided_revision__lt=F("revision"), judge_due_at__isnull=True)
_WITH_THE_JUDGE = Q(decided_revision__lt=F("revision"), judge_due_at__isnull=False)

LABELLED = ~Q(gold="") | Q(review__isnull=False)

_IN_THE_QUEUE = Q(due_at__isnull=False)
_DEFERRED = Q(status="deferred")

# The queue is served by `due_at`: the time of joining it, less a head start. The most doubtful case overtakes
# only those that came less than a day before it, so none starves.
_HEAD_START_OF_DOUBT = timedelta(days=1)
_HEAD_START_OF_A_FLAG = timedelta(days=36_500)
# A sign-off's cases come in their turns: after every flag, and before all else.
_FIRST_TURN = datetime(1990, 1, 1, tzinfo=UTC)
# However old a deadline is, it overtakes neither.
_FIRST_DEADLINE = datetime(2000, 1, 1, tzinfo=UTC)


class CaseQuerySet(models.QuerySet["Case"]):
    def pending(self) -> Self:
        """Those that can be aggregated now. A case that is with its judge has the status too."""
        return self.filter(UNDECIDED)

    def with_the_judge(self) -> Self:
        return self.filter(_WITH_THE_JUDGE)

    def waiting(self) -> Self:
        """The cases in the review queue."""
        return self.filter(_IN_THE_QUEUE)

    def without_texts(self) -> Self:
        return self.defer("search_text", "text", "gold", "media_url", "metadata", "fields")

    def locked(self) -> Self:
        """Row locks on PostgreSQL, taken in one order. SQLite's transactions already exclude each other."""
        # To get the plain column in order, SQLite would read a whole project instead of looking its cases up.
        return self.select_for_update(no_key=True, of=["self"]).order_by(F("pk") + 0)


class Case(models.Model):
    """A claim, video, question or item. Every change that could alter its verdict raises `revision`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cases", db_index=False)
    external_id = models.CharField("the sender's id", max_length=MAX_NAME_LENGTH)
    revision = models.PositiveIntegerField(default=1)
    decided_revision = models.PositiveIntegerField(default=0)
    judgment_count = models.PositiveIntegerField(default=0)
    holds = NameSetField(default=tuple)
    is_audited = models.BooleanField(default=False, help_text="Drawn for the random audit, now or earlier.")
    is_rerun = models.BooleanField(
        default=False, help_text="It is pending only because its whole project is being aggregated again."
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    judged_at = models.DateTimeField(
        null=True, help_text="When its judgments last changed, if since it came."
    )
    gold_at = models.DateTimeField(null=True, help_text="When its gold last changed, if since it came.")
    judge_due_at = models.DateTimeField(
        null=True, help_text="When a judge may take it; null if it needs none."
    )

    # Copied from the latest result, for lists to filter and sort on. Long answers are shortened.
    verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    confidence = models.FloatField(null=True)
    flags = NameSetField(default=tuple)
    doubts = NameSetField(default=tuple, help_text="The flags that the policy sends to review.")
    doubt = models.FloatField(default=1.0)
    has_failed = models.BooleanField(default=False)

    # The decision that stands, and a first review that is waiting for its second.
    review = models.ForeignKey("Review", models.DO_NOTHING, null=True, related_name="+", db_index=False)
    review_verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    seen_verdict = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="The machine's verdict when that decision was made."
    )
    is_overruled = models.BooleanField(default=False)
    first_review = models.ForeignKey("Review", models.DO_NOTHING, null=True, related_name="+", db_index=False)

    sign_off = models.BigIntegerField(null=True, help_text="The latest that it is in, until it changes.")
    turn = models.PositiveIntegerField(null=True, help_text="While that sign-off waits for its review.")

    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    lease_holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    lease_expires_at = models.DateTimeField(null=True)
    leased_at = models.DateTimeField(null=True, help_text="When its latest holder took it.")
    appealed_at = models.DateTimeField(null=True, help_text="Whoever reviewed it before this may not again.")

    # What the policy's `priority_field`, `due_field` and `due_hours` make of the metadata.
    urgency = JSONTextField(null=True, help_text="Its `priority`, and its deadline as `due` or in `hours`.")
    urgency_problem = models.TextField(null=True)  # noqa: DJ001 - SQLite adds only such a column without a rewrite

    # Derived from the fields above by `update_standing`.
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    final_verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    is_for_a_lead = models.BooleanField(default=False)
    queued_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True, help_text="Its place in the queue; null when it is not in it.")
    priority = models.FloatField(null=True, help_text="While it waits for a review that is not blind.")
    deadline = models.DateTimeField(null=True, help_text="While it waits for a review.")

    # Long values come last, since SQLite reads through a row to reach a column.
    answer_type = models.CharField(max_length=16, default="auto")
    signed_verdict = models.TextField(null=True)  # noqa: DJ001 - empty is signed as having none
    edits = JSONTextField(default=dict, help_text="The fields of an `aggregation.cases.Edits`.")
    search_text = models.TextField(blank=True, help_text="The id and text, folded: SQLite only folds ASCII.")
    text = models.TextField(blank=True)
    gold = models.TextField(blank=True)
    media_url = models.TextField(blank=True)
    metadata = JSONTextField(default=dict)
    fields = JSONTextField(default=dict, help_text="Named texts for a reviewer to read.")

    objects = CaseQuerySet.as_manager()

    RESULT_FIELDS: ClassVar[tuple[str, ...]] = (
        "decided_revision",
        "verdict",
        "confidence",
        "flags",
        "doubts",
        "doubt",
        "has_failed",
    )
    REVIEW_FIELDS: ClassVar[tuple[str, ...]] = ("review", "review_verdict", "seen_verdict", "is_overruled")
    SIGN_OFF_FIELDS: ClassVar[tuple[str, ...]] = ("sign_off", "signed_verdict", "doubts")
    STANDING_FIELDS: ClassVar[tuple[str, ...]] = (
        "turn",
        "status",
        "final_verdict",
        "is_for_a_lead",
        "queued_at",
        "due_at",
        "priority",
        "deadline",
    )
    URGENCY_FIELDS: ClassVar[tuple[str, ...]] = ("urgency", "urgency_problem")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "external_id"], name="one_case_per_id"),
            models.CheckConstraint(condition=Q(decided_revision__lte=F("revision")), name="decided_no_later"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="case_list"),
            models.Index(fields=["project", "status", "id"], name="case_list_by_status"),
            models.Index(
                fields=["project", "is_rerun", "updated_at"], condition=UNDECIDED, name="case_pending"
            ),
            models.Index(fields=["judge_due_at"], condition=_WITH_THE_JUDGE, name="case_with_the_judge"),
            models.Index(fields=["project", "due_at", "id"], condition=_IN_THE_QUEUE, name="case_queue"),
            models.Index(
                fields=["project", "queued_at", "id"], condition=_IN_THE_QUEUE, name="case_queue_age"
            ),
            models.Index(
                fields=["project", "status", "-doubt", "id"], condition=_DEFERRED, name="case_deferred"
            ),
            models.Index(
                fields=["project", "status", "is_audited", "id"],
                condition=_DEFERRED,
                name="case_deferred_audit",
            ),
            models.Index(fields=["project"], condition=Q(is_for_a_lead=True), name="case_for_a_lead"),
            models.Index(fields=["project"], condition=Q(is_audited=True), name="case_audited"),
            models.Index(fields=["project", "id"], condition=LABELLED, name="case_labelled"),
            models.Index(fields=["sign_off"], condition=Q(sign_off__isnull=False), name="case_in_a_sign_off"),
            models.Index(fields=["project", "turn"], condition=Q(turn__isnull=False), name="case_called"),
            # These keys are null in most rows, so partial indexes cost ingestion nothing.
            models.Index(
                fields=["project", "status", "-priority", "due_at", "id"],
                condition=Q(priority__isnull=False),
                name="case_priority",
            ),
            models.Index(
                fields=["project", "is_audited", "due_at", "id"],
                condition=_IN_THE_QUEUE & Q(is_audited=True),
                name="case_queue_of_audits",
            ),
            models.Index(
                fields=["project", "deadline"], condition=Q(deadline__isnull=False), name="case_deadline"
            ),
            models.Index(
                fields=["project", "id"],
                condition=Q(urgency_problem__isnull=False),
                name="case_urgency_problem",
            ),
            models.Index(
                fields=["project", "due_at", "appealed_at"],
                condition=_IN_THE_QUEUE & Q(appealed_at__isnull=False),
                name="case_appealed",
            ),
            *(
                models.Index(
                    fields=[name, "project", "due_at"],
                    condition=Q((f"{name}__isnull", False)),
                    name=f"case_{name}",
                )
                for name in ("assignee", "lease_holder", "review", "first_review")
            ),
        ]

    def __str__(self) -> str:
        return self.external_id

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:  # type: ignore[override]
        """A model's constructor takes ten times as long over this many fields, and nothing listens to its signals."""
        case = cls.__new__(cls)
        case._state = ModelState()
        case._state.adding, case._state.db = False, db
        case.__dict__.update(zip(field_names, values, strict=True))
        return case

    @classmethod
    def blank(cls, project_row: int, external_id: str) -> Self:
        """An unsaved case at revision 0, without the cost of the constructor."""
        case = cls.__new__(cls)
        case.__dict__.update(_blank(), _state=ModelState(), project_id=project_row, external_id=external_id)
        case.edits, case.metadata, case.fields = {}, {}, {}
        return case

    @property
    def has_conflict(self) -> bool:
        return Flag.CONFLICT in self.flags

    @property
    def is_pending(self) -> bool:
        return self.decided_revision < self.revision

    @property
    def awaits_judge(self) -> bool:
        """It lacks judgments: its judge has yet to give them, or has failed to."""
        return self.judge_due_at is not None

    @property
    def judging(self) -> "Judging | None":
        """How far its judge has come, once it has begun."""
        is_begun = self.is_pending and self.awaits_judge
        return getattr(self, "judge_work", None) if is_begun else None

    @property
    def review_reasons(self) -> tuple[str, ...]:
        """Why the case is waiting for a person; empty if it is not."""
        return self.holds if self.review_id else self.holds + self.doubts

    @property
    def was_reviewed(self) -> bool:
        """Someone's word on it counts, whether or not a decision stands yet."""
        return bool(self.review_id or self.first_review_id or self.is_for_a_lead)

    @property
    def is_blind(self) -> bool:
        """In an audit or a sign-off, reviewers see neither the machine's verdict nor an earlier decision."""
        return Hold.AUDIT in self.holds or Hold.SIGN_OFF in self.holds

    @property
    def is_asked_for(self) -> bool:
        """A person has flagged it or appealed, which puts it at the front of the queue."""
        return Hold.FLAGGED in self.holds or Hold.APPEALED in self.holds

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and self.deadline < timezone.now()

    @property
    def is_signed(self) -> bool:
        """Its final verdict is a sign-off's, and no person's."""
        return self.signed_verdict is not None and not self.review_id

    @cached_property
    def signed_as(self) -> "BatchCase | None":
        """Its row in the record that signed it. `sign_off` can name a later one, which is still open."""
        return self.batches.filter(sign_off__state="signed", has_left=False).order_by("sign_off").last()

    @property
    def is_leased(self) -> bool:
        return self.lease_expires_at is not None and self.lease_expires_at > timezone.now()

    @cached_property
    def latest_result(self) -> "VerificationResult | None":
        """It is an earlier revision's while the case is pending. For many cases, see `attach_results`."""
        results = self.results.filter(revision=self.decided_revision).select_related("policy")
        result: VerificationResult | None = next(iter(results.defer("policy__settings")), None)
        return result

    @property
    def full_verdict(self) -> str | None:
        """The final verdict, not shortened."""
        if self.review:
            return self.review.verdict or None
        if self.is_signed:
            return self.signed_verdict or None
        result = self.latest_result.data if self.latest_result else None
        return result["verdict"] if result else None

    def hold(self, reason: Hold) -> None:
        self.holds = tuple(each.value for each in Hold if each == reason or each in self.holds)

    def lift(self, *reasons: Hold) -> None:
        self.holds = tuple(each for each in self.holds if each not in reasons)

    def take_result(self, revision: int, result: Result | None) -> None:
        """Copy what lists need from a revision's result, which is None if aggregation failed."""
        self.decided_revision = revision
        self.has_failed = result is None
        self.verdict = shorten(result["verdict"] or "", MAX_NAME_LENGTH) if result else ""
        self.confidence = result["confidence"] if result else None
        self.flags = tuple(result["flags"]) if result else ()
        self.doubts = tuple(result["review_reasons"]) if result else ()
        self.doubt = doubt_of(result) if result else 1.0

    def adopt(self, review: "Review") -> None:
        """Make this the decision that stands, which answers every reason for review."""
        self.review, self.is_overruled, self.holds = review, review.overrules, ()
        self.review_verdict = shorten(review.verdict, MAX_NAME_LENGTH)
        self.seen_verdict = shorten(review.seen_verdict or "", MAX_NAME_LENGTH)

    def leave_sign_off(self) -> None:
        """What was signed, or is being signed, is another case than this has become."""
        self.sign_off = self.signed_verdict = None
        self.lift(Hold.SIGN_OFF)

    def hand_back(self) -> None:
        """Its assignee will not decide it. A lead asked for a review, so it stays in the queue for anyone."""
        self.assignee = None
        if Hold.ASSIGNED in self.holds:
            self.lift(Hold.ASSIGNED)
            self.hold(Hold.HANDED_BACK)

    def defer(self) -> None:
        """Keep it out of the queue. `update_standing` undoes this if it needs no review, or a person asks for one."""
        if not self.is_leased:
            self.status = Status.DEFERRED

    def update_standing(self) -> None:
        """The one place where status and the place in the queue are worked out. The caller saves `STANDING_FIELDS`."""
        self.final_verdict = self.review_verdict if self.review_id else self.verdict
        if self.is_signed:
            self.final_verdict, self.doubts = shorten(self.signed_verdict or "", MAX_NAME_LENGTH), ()
        self.turn = self.turn if Hold.SIGN_OFF in self.holds else None
        self.status = self._status()
        self.is_for_a_lead = Hold.ESCALATED in self.holds or Hold.DISAGREEMENT in self.holds
        self.queued_at = (self.queued_at or timezone.now()) if self.review_reasons else None
        self.due_at = self.priority = self.deadline = None
        if self.queued_at and self.urgency:
            self.priority = None if self.is_blind else self.urgency.get("priority")
            self.deadline = self._deadline(self.queued_at)
        if self.queued_at and self.status == Status.NEEDS_REVIEW:
            self.due_at = self._place(self.queued_at)

    def _deadline(self, queued_at: datetime) -> datetime | None:
        # Its own deadline was for the first decision.
        if "due" in self.urgency and not self.review_id and Hold.APPEALED not in self.holds:
            return datetime.fromisoformat(self.urgency["due"])
        return queued_at + timedelta(hours=self.urgency["hours"]) if "hours" in self.urgency else None

    def _place(self, queued_at: datetime) -> datetime:
        if self.turn is not None and not self.is_asked_for:
            return _FIRST_TURN + timedelta(seconds=self.turn)
        # Audits are served in order of arrival, so that those done so far are a random sample too.
        place = queued_at - _HEAD_START_OF_DOUBT * (1.0 if self.is_blind else self.doubt)
        if self.deadline and not self.is_blind:
            # Nothing that joins the queue after its deadline overtakes it.
            place = min(place, max(self.deadline, _FIRST_DEADLINE) - _HEAD_START_OF_DOUBT)
        return place - _HEAD_START_OF_A_FLAG * self.is_asked_for

    def _status(self) -> Status:
        if self.is_pending:
            return Status.PENDING
        if self.review_reasons:
            may_wait = self.status == Status.DEFERRED and self.holds in ((), (Hold.AUDIT,))
            # A signed verdict is never called uncleared, and its audit is still owed to the random sample.
            return Status.DEFERRED if may_wait and self.signed_verdict is None else Status.NEEDS_REVIEW
        if self.review_id:
            return Status.REVIEWED
        return Status.FAILED if self.has_failed and not self.is_signed else Status.DECIDED


@cache
def _blank() -> dict[str, Any]:
    return vars(Case(revision=0))


class KindManager(models.Manager["Case"]):
    def get_queryset(self) -> CaseQuerySet:
        return CaseQuerySet(self.model, using=self._db).filter(
            project__kind=Kind(self.model.__name__.lower())
        )


class Claim(Case):
    """A case whose judgments are `evidence`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True


class Video(Case):
    """A case whose judgments are `frames`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True


class Question(Case):
    """A case whose judgments are `candidates`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True


class Item(Case):
    """A case whose judgments are `votes`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True
