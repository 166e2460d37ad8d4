"""The labels that a file's votes use, and the list that its import puts in the policy."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from aggregation.cases import Case
from aggregation.labels import Kind
from aggregation.many.mismatches import mixed_labels
from aggregation.own_labels import in_order, label_key
from aggregation.policy import MAX_LABELS, Policy, parse_policy
from aggregation.text import quote
from aggregation.wording import amount, listing
from verdicts.formats.reading import ReadOptions
from verdicts.models import Project, User
from verdicts.usecases.projects.configuring import lock_project, set_policy

_SPELLINGS = 10_000
_RARE = 0.01
# What a script writes where its judge gave no answer. "Failed" and "invalid" are usual labels, and are not among them.
_A_FAILURE = re.compile(
    r"\W*(?:(?:[\w.]+[ _-]?)?(?:error|exception)\W*?[:(].*|(?:(?:api|http|judge|parse|parsing|request)[ _-]?)?error"
    r"|(?:error|http) [45]\d\d\b.*|time[ _-]?out|(?:request )?timed[ _-]out|rate[ _-]?limit.*|traceback .*)\W*",
    re.IGNORECASE | re.DOTALL,
)
_SCALES = (
    ("negative", "neutral", "positive"),
    ("low", "medium", "high"),
    ("none", "low", "medium", "high"),
    ("poor", "fair", "good", "excellent"),
)


@dataclass(frozen=True)
class LabelList:
    """What is to change in the policy. With no `labels`, the project's own stay."""

    labels: tuple[str, ...] = ()
    ordered: bool = False

    @classmethod
    def asked_for(cls, options: ReadOptions) -> "LabelList | None":
        return cls(options.labels or (), options.ordered) if options.labels or options.ordered else None

    def applied_to(self, project: Project) -> Policy:
        settings: dict[str, Any] = project.own_policies.latest("version").settings if project.pk else {}
        changes = {"ordered": self.ordered} | ({"labels": self.labels} if self.labels else {})
        return parse_policy(settings | changes, Kind(project.kind))

    @transaction.atomic
    def store(self, project: Project, by: User | None) -> None:
        lock_project(project)
        set_policy(project=project, settings=self.applied_to(project).model_dump(mode="json"), by=by)

    def notes(self) -> list[str]:
        listed = (
            [f"The labels for the policy are {listing(list(map(quote, self.labels)))}."]
            if self.labels
            else []
        )
        return [*listed, "The policy is to treat the labels as a scale."] if self.ordered else listed


class Census:
    def __init__(self) -> None:
        self._votes: Counter[str] = Counter()
        # Given as a gold, or by two judges on one case, and so no slip of one judge's.
        self._meant: set[str] = set()
        self._golds: set[str] = set()

    def see(self, case: Case) -> None:
        if len(self._votes) >= _SPELLINGS:
            return
        labels = [getattr(each, "label", "") for each in case.judgments]
        self._votes.update(labels)
        self._meant.update(label for label in set(labels) - self._meant if labels.count(label) > 1)
        if case.gold is not None:
            self._votes[case.gold] += 0
            self._meant.add(case.gold)
            self._golds.add(label_key(case.gold))

    def _is_a_failure(self, label: str) -> bool:
        """Judges often fail together, so their agreeing does not make it a label. A gold does."""
        return label_key(label) not in self._golds and bool(_A_FAILURE.fullmatch(label[:100]))

    def proposal(self, known: list[str]) -> LabelList | None:
        """`known` have arrived before. Each label is in its commonest spelling."""
        least = _RARE * self._votes.total()
        usual = [
            label
            for label, count in self._votes.most_common()
            if (count >= least or label in self._meant) and not self._is_a_failure(label)
        ]
        labels: dict[str, str] = {}
        for label in filter(None, (*known, *usual)):
            labels.setdefault(label_key(label), label)
        if not 2 <= len(labels) <= MAX_LABELS:
            return None
        if scale := next((scale for scale in _SCALES if set(scale) == labels.keys()), None):
            return LabelList(tuple(map(labels.__getitem__, scale)), ordered=True)
        are_grades = len(labels) > 2 and all(key.removeprefix("-").isdecimal() for key in labels)
        return LabelList(in_order(labels.values()), are_grades)

    def cautions(self, kind: Kind, rules: Policy) -> list[str]:
        named = kind.spec.labels_under(rules).named
        if not rules.labels:
            failures = self._counted_failures([label for label in self._votes if named(label) == label])
            return [*failures, mixed] if (mixed := mixed_labels(self._votes, rules)) else failures
        strays = [
            (label, count)
            for label, count in self._votes.most_common()
            if label and count and not named(label)
        ]
        if not strays:
            return []
        total = sum(count for _, count in strays)
        counts = [f"{count:,} for {quote(label)}" for label, count in strays[:5]]
        counts += [f"the rest for {amount(len(strays) - 5, 'other label')}"] if strays[5:] else []
        return [f"Off the list of labels, and so not counted: {amount(total, 'vote')}, {listing(counts)}."]

    def _counted_failures(self, labels: list[str]) -> list[str]:
        failures = Counter({label: self._votes[label] for label in labels if self._is_a_failure(label)})
        if not failures:
            return []
        [(commonest, _)] = failures.most_common(1)
        return [
            f"Counted as a label, though it looks like a judge's failure: {amount(failures.total(), 'vote')}, "
            f"such as {quote(commonest)}. To leave such votes out, list the project's labels."
        ]
