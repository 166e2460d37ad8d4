"""What aggregating a project again under another policy would change. Nothing is stored."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

from aggregation import cases as values
from aggregation.engine import aggregate_case
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.policy import Policy
from aggregation.result import Result
from aggregation.text import shorten
from verdicts.models import Case, Hold, Project, Review, Status
from verdicts.usecases.review.blindness import UNDER_AUDIT
from verdicts.usecases.review.reopening import reopens
from verdicts.usecases.store.analysts_evidence import as_edited
from verdicts.usecases.store.case_values import BATCH_CASES, in_batches, load_values

MAX_CASES = 2_000
MAX_JUDGMENTS = 20_000

logger = logging.getLogger(__name__)


@dataclass
class PolicyPreview:
    """`total` is the project's cases that have a result, and `tried` how many of those the lists come from."""

    total: int
    tried: int
    # By the verdict before and after. A case that a person has decided is never among them.
    verdicts: defaultdict[tuple[str, str], list[Case]] = field(default_factory=lambda: defaultdict(list))
    joining: list[Case] = field(default_factory=list)
    leaving: list[Case] = field(default_factory=list)
    # Decided by a person, and among those joining the queue.
    reopened: list[Case] = field(default_factory=list)
    failing: list[Case] = field(default_factory=list)
    waiting_before: int = 0

    @property
    def is_exact(self) -> bool:
        return self.tried == self.total

    @property
    def changed(self) -> int:
        return sum(map(len, self.verdicts.values()))

    @property
    def waiting_after(self) -> int:
        return self.waiting_before + len(self.joining) - len(self.leaving)


def preview_policy(*, project: Project, rules: Policy) -> PolicyPreview:
    """Cases under audit are left out, since the lists would tell their verdicts. They stay in the queue anyway."""
    shown = project.cases.filter(judge_due_at=None).exclude(UNDER_AUDIT)
    rows = list(shown.order_by("pk").values_list("pk", flat=True))
    cases = _sample(project, rows)
    preview = PolicyPreview(total=max(len(rows) - shown.pending().count(), len(cases)), tried=len(cases))
    reviews = Review.objects.select_related("result").in_bulk([c.review_id for c in cases if c.review_id])
    for case, value in zip(cases, load_values(project, cases), strict=True):
        _compare(preview, case, _attempt(case, value, rules), reviews.get(case.review_id))
    return preview


def count_reopened(*, project: Project, rules: Policy) -> int:
    """How many of the cases that people have decided would go back to them. It reads them all, so a job asks."""
    decided, count, last = project.cases.filter(status=Status.REVIEWED).defer("search_text"), 0, 0
    while rows := list(
        decided.filter(pk__gt=last).select_related("review__result").order_by("pk")[:BATCH_CASES]
    ):
        for cases in in_batches(rows):
            for case, value in zip(cases, load_values(project, cases), strict=True):
                result = _attempt(case, value, rules)
                count += bool(result and case.review and reopens(case.review, result, case))
        last = rows[-1].pk
    return count


def try_on_a_case(*, project: Project, rules: Policy) -> tuple[Case, Result] | None:
    """One of the first cases, with the result that it would have."""
    cases = project.cases.filter(judgment_count__lte=1_000, has_failed=False).exclude(UNDER_AUDIT)
    case = cases.order_by("pk").first()
    if case is None:
        return None
    [value] = load_values(project, [case])
    result = _attempt(case, value, rules)
    return (case, result) if result else None


def _sample(project: Project, rows: list[int]) -> list[Case]:
    # Seeded, so that two previews differ by their policies alone.
    drawn = Random(project.pk).sample(rows, min(len(rows), MAX_CASES))
    stored = project.cases.filter(judgment_count__lte=MAX_JUDGMENTS).defer("search_text").in_bulk(drawn)
    cases: list[Case] = []
    judgments = 0
    for case in (stored[row] for row in drawn if row in stored and not stored[row].is_pending):
        # Stopping, rather than looking on for one that fits, keeps the sample from favouring small cases.
        if (judgments := judgments + case.judgment_count) > MAX_JUDGMENTS:
            break
        cases.append(case)
    return sorted(cases, key=lambda case: case.pk)


def _attempt(case: Case, value: values.Case, rules: Policy) -> Result | None:
    try:
        value, edits = as_edited(case, value)
        return aggregate_case(value, case.project.as_spelled_here(rules), edits)
    except Exception as error:
        # A worker would mark this case as failed and go on, so a preview does too.
        logger.warning("Case %s could not be previewed: %r", case.pk, error)
        return None


def _compare(preview: PolicyPreview, case: Case, result: Result | None, review: Review | None) -> None:
    was_waiting = bool(case.review_reasons)
    if result is None:
        preview.failing.append(case)
    if review:
        will_wait = _would_wait(case, review, result)
        if will_wait and not was_waiting:
            preview.reopened.append(case)
    else:
        will_wait = bool(case.holds or (result and result["review_reasons"]))
        if result and (verdict := shorten(result["verdict"] or "", MAX_NAME_LENGTH)) != case.verdict:
            preview.verdicts[case.verdict, verdict].append(case)
    preview.waiting_before += was_waiting
    if will_wait != was_waiting:
        (preview.joining if will_wait else preview.leaving).append(case)


def _would_wait(case: Case, review: Review, result: Result | None) -> bool:
    if result is None or set(case.holds) - {Hold.REOPENED}:
        return bool(case.holds)
    return reopens(review, result, case)
