"""A project's labels: each case's gold, or else the decision that stands."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Count, Q, QuerySet

from aggregation.learning.examples import Example
from verdicts.models import Case, Hold, Project
from verdicts.models.cases import LABELLED
from verdicts.usecases.loading import in_batches, load_values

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


def newer_than(moment: datetime) -> Q:
    """Gold comes with its case, and a review later."""
    return Q(created_at__gt=moment) | Q(review__created_at__gt=moment)


def count_labels(project: Project) -> Labels:
    return Labels(
        **labelled(project).aggregate(total=Count("pk"), random=Count("pk", filter=random_ones(project)))
    )


def load_examples(project: Project, cases: QuerySet[Case], *, most: int) -> list[Example]:
    """The newest of these labelled cases."""
    newest = cases.annotate(is_random=random_ones(project)).select_related("review").order_by("-pk")
    examples: list[Example] = []
    judgments = 0
    for batch in in_batches(newest.defer("search_text", "text", "metadata")[:most]):
        for case in batch:
            case.text, case.metadata = "", {}
        for case, value in zip(batch, load_values(project, batch), strict=True):
            truth = case.gold or (case.review.verdict if case.review else "")
            examples.append(Example(replace(value, gold=truth), is_random=vars(case)["is_random"]))
            judgments += case.judgment_count
        if judgments > MAX_JUDGMENTS:
            break
    return examples
