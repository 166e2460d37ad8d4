"""Comparing two projects on the ids that they share."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Left

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.learning.comparison import RunComparison
from aggregation.wording import amount
from verdicts.models import Case, Project, Status, User
from verdicts.usecases.people.access import Action, may, projects_of
from verdicts.usecases.review.blindness import hidden_from

# Bounds the time that a request takes.
MOST_CASES = 50_000
_TEXT_COMPARED = 200


def comparable_to(project: Project, viewer: User) -> list[Project]:
    others = projects_of(viewer).filter(kind=project.kind).exclude(pk=project.pk)
    return [each for each in others if may(viewer, Action.READ, each)]


def compare_projects(a: Project, b: Project, *, viewer: User) -> RunComparison:
    """The machines' verdicts, against each case's gold or else a reviewer's decision, in either project."""
    # This loads scipy, which most requests can spare.
    from aggregation.learning.comparing import Call, Run, compare_runs

    if a.pk == b.pk or a.kind != b.kind:
        raise InvalidInput.at("other", f"should be another project of {a.kind}s")
    left_out = hidden_from(viewer) | Q(status__in=[Status.PENDING, Status.FAILED])
    usable = [project.cases.exclude(left_out) for project in (a, b)]
    shared = _also_in(usable[0], usable[1]).order_by("-pk")[:MOST_CASES]
    columns = ("external_id", "verdict", "doubts", "gold", "review", "review_verdict", "answer_type")
    rows = [
        {row[0]: row[1:] for row in cases.values_list(*columns, Left("text", _TEXT_COMPARED))}
        for cases in (_also_in(usable[0], shared).order_by("pk"), _also_in(usable[1], shared))
    ]
    with_gold = {id_ for side in rows for id_, row in side.items() if row[2]}
    runs = []
    for project, side in zip((a, b), rows, strict=True):
        labels, calls = project.spec.labels_under(project.policy.rules), {}
        for id_, (verdict, doubts, gold, review, decided, answer_type, text) in side.items():
            label = (labels.named(gold) or gold or None) if id_ in with_gold else decided if review else None
            calls[id_] = Call(verdict or None, bool(doubts), label, None, text, answer_type)
        runs.append(Run(Kind(project.kind), calls))
    both = _also_in(a.cases.all(), b.cases.all()).count()
    if both and not rows[0]:
        raise InvalidInput.at("other", "shares only cases that are pending, have failed or are in an audit")
    if not both:
        raise InvalidInput.at("other", "has no id that this project has. Give a case the same id in both")
    found = compare_runs(*runs)
    found["a"]["unshared"], found["b"]["unshared"] = (project.cases.count() - both for project in (a, b))
    if found["cases"] == MOST_CASES < both:
        found["notes"].append(f"These are the newest {MOST_CASES:,} of {both:,} shared cases.")
    elif missing := both - found["cases"]:
        found["notes"].append(
            f"Left out as pending, failed or in an audit: {amount(missing, 'shared case')}."
        )
    if reviewed := len({id_ for side in rows for id_, row in side.items() if row[3]} - with_gold):
        found["notes"].append(
            f"A reviewer's decision is the label of {amount(reviewed, 'case')}. Reviewers mostly get the cases that "
            "their project doubts, so these accuracies need not hold for all cases."
        )
    return found


def _also_in(cases: QuerySet[Case], others: QuerySet[Case]) -> QuerySet[Case]:
    return cases.filter(external_id__in=others.values("external_id"))
