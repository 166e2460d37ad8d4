"""The labels that have arrived in a project whose labels are its own."""

from collections.abc import Iterable

from django.db import transaction

from aggregation.own_labels import label_key
from aggregation.policy import MAX_LABELS
from verdicts.models import Project


def note_labels(project: Project, labels: Iterable[str]) -> None:
    """The first spelling of each stands for the rest, so that counts and filters do not split one label."""
    labels = [label for label in dict.fromkeys(labels) if label]
    if not project.spec.own_labels or _with(project.seen_labels, labels) == project.seen_labels:
        return
    with transaction.atomic():
        row = Project.with_deleted.filter(pk=project.pk)
        project.seen_labels = _with(row.select_for_update(no_key=True).get().seen_labels, labels)
        row.update(seen_labels=project.seen_labels)


def _with(seen: list[str], labels: list[str]) -> list[str]:
    known: dict[str, str] = {}
    for label in (*seen, *labels):
        known.setdefault(label_key(label), label)
    return list(known.values())[:MAX_LABELS]
