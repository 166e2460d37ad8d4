"""A project's labels: each case's gold, or else the decision that stands."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import Case as Choice
from django.db.models import Count, Q, QuerySet, When, prefetch_related_objects
from django.db.models.functions import Coalesce, Greatest

from aggregation import cases as values
from aggregation.answers.sameness import lookalike
from aggregation.learning.examples import Example
from verdicts.models import Case, Hold, Project, Review
from verdicts.models.cases import LABELLED
from verdicts.usecases.store.case_values import in_batches, load_values

# Bounds the memory that a job takes, whatever the size of the cases.
MAX_JUDGMENTS = 300_000

AUDITED = Q(is_audited=True, review__isnull=False) & ~Q(holds__has=Hold.AUDIT)


@dataclass(frozen=True)
class Labels:
    """`random` of the `total` may certify a threshold and be shown as the project's accuracy."""

    total: int
    random: int


def labelled(project: Project) -> QuerySet[Case]:
    return project.cases.filter(LABELLED, judge_due_at=None)


def random_ones(project: Project) -> Q:
    return AUDITED | ~Q(gold="") if project.policy.rules.gold_is_random else AUDITED


def is_all_labelled(project: Project) -> bool:
    """Labels on every case need not have been picked at random."""
    return not project.cases.filter(gold="", review=None).exists()


def _judged_at() -> Coalesce:
    return Coalesce("judged_at", "created_at")


def judged_after(moment: datetime, cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.alias(judged=_judged_at()).filter(judged__gt=moment)


def with_times(cases: QuerySet[Case]) -> QuerySet[Any]:
    """`labelled_at` is when the case last told something new: its label or its judgments changed."""
    label = When(gold="", then="review__created_at")
    labelled_at = Greatest(_judged_at(), Choice(label, default=Coalesce("gold_at", "created_at")))
    return cases.annotate(labelled_at=labelled_at)


def count_labels(project: Project) -> Labels:
    return Labels(
        **labelled(project).aggregate(total=Count("pk"), random=Count("pk", filter=random_ones(project)))
    )


def load_examples(project: Project, cases: QuerySet[Case], *, most: int) -> list[Example]:
    """Of these labelled cases, those with the newest labels, from the newest back."""
    newest = with_times(cases).annotate(is_random=random_ones(project)).select_related("review")
    newest = newest.order_by("-labelled_at", "-pk")
    examples: list[Example] = []
    judgments = 0
    for batch in in_batches(newest.defer("search_text", "text", "metadata", "fields")[:most]):
        # Only an overruling can be a lookalike, so the results that the others saw are not read.
        prefetch_related_objects(
            [case.review for case in batch if case.review and case.is_overruled], "result"
        )
        for case in batch:
            case.text, case.metadata, case.fields = "", {}, {}
        for case, value in zip(batch, load_values(project, batch), strict=True):
            truth = case.gold or _truth(case.review)
            examples.append(Example(replace(value, gold=truth), is_random=vars(case)["is_random"]))
            judgments += case.judgment_count
        if judgments > MAX_JUDGMENTS:
            break
    return examples


def load_newest(project: Project, cases: QuerySet[Case], *, most: int) -> list[values.Case]:
    """The newest of these cases, without their gold."""
    found: list[values.Case] = []
    judgments = 0
    for batch in in_batches(cases.order_by("-pk").defer("search_text", "text", "metadata", "fields")[:most]):
        for case in batch:
            case.text, case.metadata, case.fields, case.gold = "", {}, {}, ""
            judgments += case.judgment_count
        found += load_values(project, batch)
        if judgments > MAX_JUDGMENTS:
            break
    return found


def _truth(review: Review | None) -> str:
    """Gold is read leniently, so `64 cents` would pass for the `64` that it overruled. No candidate had it."""
    if review is None or (review.overrules and lookalike(review.verdict, review.result.data)):
        return ""
    return review.verdict
