"""Finding cases. The API and the pages take the same filters."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import django_filters as filters
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from aggregation.answers import canonical
from aggregation.errors import InvalidInput, Problem
from aggregation.flags import OVER_BUDGET, RISKY, Flag
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.own_labels import label_key
from aggregation.text import clean_text, shorten
from verdicts.models import (
    Case,
    CaseCount,
    Facet,
    FactCheck,
    Hold,
    Project,
    Review,
    Status,
    User,
    VerificationResult,
    judgment_model,
)
from verdicts.models.cases import LABELLED
from verdicts.models.lookup_tables import Hits, with_metadata, with_words
from verdicts.models.metadata import HasMetadata
from verdicts.models.trigrams import narrow
from verdicts.usecases.review.blindness import hidden_from, hides_waiting_gold

METADATA = "metadata."

FLAG_CHOICES = [(flag.value, flag.replace("_", " ").capitalize()) for flag in Flag] + Hold.choices
REASON_CHOICES = [*FLAG_CHOICES, (OVER_BUDGET, "Over budget"), (RISKY, "Risky")]
_OF_A_REVIEW = ("reviewer", "reviewed_since", "reviewed_until")
_OF_THE_VERDICT = (
    "verdict",
    "machine_verdict",
    "seen_verdict",
    "has_conflict",
    "rating",
    "overruled",
    "correct",
    "published",
)
_PHRASE_OR_WORD = re.compile(r"""["“„«]([^"“”»]+)["“”»](?!\w)|['‘]([^'’]+)['’](?!\w)|(\S+)""")
_AROUND_A_HOST = re.compile(r"^\w+://(?:www\.)?([^/?#:]+).*", re.DOTALL)
_YES_OR_NO = [(spelling, spelling) for spelling in ("true", "false", "True", "False", "1", "0")]
# Further out, a time with an offset may not fit in UTC.
_STORABLE = [
    MinValueValidator(datetime(1900, 1, 1, tzinfo=UTC)),
    MaxValueValidator(datetime(9000, 1, 1, tzinfo=UTC)),
]


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def is_a_filter(name: str) -> bool:
    return name in CaseFilter.base_filters or name.startswith(METADATA)


def _is_yes(spelling: str) -> bool:
    return spelling.lower() in ("true", "1")


def _terms(search: str) -> set[str]:
    """Words, and whatever stands between quotation marks. A lone mark is looked for like any letter."""
    found = _PHRASE_OR_WORD.findall(fold(search))
    return {(double or single).strip() or word for double, single, word in found}


def _time_filter(field: str, comparison: str, meaning: str, method: str | None = None) -> filters.Filter:
    help_text = f"{meaning} this ISO 8601 date or time, which is in UTC unless it has an offset."
    return filters.IsoDateTimeFilter(
        field, comparison, method=method, validators=_STORABLE, help_text=help_text
    )


class CaseFilter(filters.FilterSet):  # type: ignore[misc]
    id = filters.CharFilter("external_id", strip=False, help_text="The sender's id, exactly.")
    verdict = filters.CharFilter("final_verdict", method="by_verdict", help_text="The final verdict.")
    status = filters.ChoiceFilter(choices=Status.choices)
    flag = filters.ChoiceFilter(choices=FLAG_CHOICES, method="by_flag")
    has_conflict = filters.ChoiceFilter(choices=_YES_OR_NO, method="by_conflict")
    source = filters.CharFilter(method="by_source", strip=False, help_text="Has a judgment from this source.")
    source_contains = filters.CharFilter(
        method="by_part_of_source",
        help_text="Has a judgment from a source with this in its name, in any letter case.",
    )
    q = filters.CharFilter(
        method="by_words",
        max_length=200,
        help_text='Words or "quoted phrases" in the id or text; all must occur.',
    )
    since = _time_filter("created_at", "gte", "First arrived at or after")
    until = _time_filter("created_at", "lt", "First arrived before")
    queued_since = _time_filter("queued_at", "gte", "Joined the review queue at or after")
    queued_until = _time_filter("queued_at", "lt", "Joined the review queue before")
    reason = filters.ChoiceFilter(
        choices=REASON_CHOICES, method="by_reason", help_text="Waits for review for this reason."
    )
    assignee = filters.CharFilter(
        "assignee__username", help_text="Assigned to the person with this username."
    )
    machine_verdict = filters.CharFilter(
        "verdict", method="by_verdict", help_text="The machine's latest verdict, whatever a person decided."
    )
    seen_verdict = filters.CharFilter(
        method="by_verdict", help_text="The machine's verdict when the decision that stands was made."
    )
    rating = filters.CharFilter(
        "review__rating", "iexact", help_text="The rating of the decision that stands."
    )
    has_decision = filters.ChoiceFilter(
        choices=_YES_OR_NO, method="by_decision", help_text="Whether a person's decision stands."
    )
    overruled = filters.ChoiceFilter(
        choices=_YES_OR_NO,
        method="by_overruling",
        help_text="Whether a decision stands that overruled the machine.",
    )
    reviewer = filters.CharFilter(
        method="by_review", help_text="Has a review by the person or key of this name."
    )
    reviewed_since = _time_filter("reviewed_since", "gte", "Has a review from at or after", "by_review")
    reviewed_until = _time_filter("reviewed_until", "lt", "Has a review from before", "by_review")
    correct = filters.ChoiceFilter(
        choices=_YES_OR_NO,
        method="by_gold",
        help_text="Whether the machine's verdict matches the case's gold.",
    )
    overdue = filters.ChoiceFilter(
        choices=_YES_OR_NO, method="by_deadline", help_text="Whether it waits for review past its deadline."
    )
    has_urgency_problem = filters.ChoiceFilter(
        choices=_YES_OR_NO,
        method="by_urgency_problem",
        help_text="Whether its metadata has a priority or a deadline that cannot be read.",
    )
    published = filters.ChoiceFilter(
        choices=[*_YES_OR_NO, ("outdated", "outdated")],
        method="by_publication",
        help_text="Whether its fact-check is published. `outdated` if the case no longer says what was published.",
    )

    def __init__(self, data: Any = None, *, project: Project, viewer: User | None = None) -> None:
        super().__init__(data, queryset=project.cases.defer("search_text"))
        self.project, self.viewer = project, viewer
        for name in (name for name in data or () if name.startswith(METADATA)):
            self.filters[name] = filters.CharFilter(clean_text(name), method=self.by_metadata, strip=False)

    def filter_queryset(self, cases: QuerySet[Case]) -> QuerySet[Case]:
        """A case whose verdict is hidden from the viewer matches no filter that would tell of it."""
        asked = self.form.cleaned_data
        tells = any(asked.get(name) for name in (*_OF_THE_VERDICT, *_OF_A_REVIEW)) or any(
            asked.get(name) in (*Flag, OVER_BUDGET, RISKY, Hold.REOPENED) for name in ("flag", "reason")
        )
        found: QuerySet[Case] = super().filter_queryset(cases)
        return found.exclude(hidden_from(self.viewer)) if tells and self.viewer else found

    def quick_total(self) -> int | None:
        """How many cases a lone filter finds, where that can be told without reading them."""
        match [(name, value) for name, value in self.form.cleaned_data.items() if value not in (None, "")]:
            case [("verdict", verdict)]:
                named = self._counted_verdicts().filter(self._is_named("name", verdict))
                total = named.aggregate(total=Sum("cases"))["total"] or 0
                return total - self._count_hidden(self._is_named("final_verdict", verdict))
            case [(name, value)] if hits := self._hits(self.filters[name].field_name, value):
                return hits.total()
        return None

    def _count_hidden(self, wanted: Q) -> int:
        """From among the audited and the called, which have indexes, and are few beside those with one verdict."""
        if not self.viewer:
            return 0
        hidden = self.project.cases.filter(hidden_from(self.viewer))
        parts = (hidden.filter(is_audited=True), hidden.filter(is_audited=False, turn__isnull=False))
        return sum(part.aggregate(total=Count("pk", filter=wanted))["total"] for part in parts)

    def _counted_verdicts(self) -> QuerySet[CaseCount]:
        return self.project.counts.filter(facet=Facet.VERDICT)

    def by_verdict(self, cases: QuerySet[Case], field: str, verdict: str) -> QuerySet[Case]:
        if field == "final_verdict" and self.project.spec.own_labels:
            # The running counts know how it is spelled, and only exact spellings can be looked up in an index.
            spellings = self._counted_verdicts().filter(self._is_named("name", verdict))
            return cases.filter(final_verdict__in=list(spellings.values_list("name", flat=True)))
        return cases.filter(self._is_named(field, verdict))

    def _is_named(self, field: str, verdict: str) -> Q:
        if not self.project.spec.has_answers:
            label = self.project.labels.named(verdict) or verdict
            if not self.project.spec.own_labels:
                return Q((field, label))
            # The policy can respell or rename a label that people have already decided on.
            aliases = self.project.policy.rules.aliases.items()
            names = {label, *(alias for alias, meant in aliases if label_key(meant) == label_key(label))}
            return Q(*((f"{field}__iexact", name) for name in names), _connector=Q.OR)
        answer = canonical(verdict, "auto")
        spellings = {verdict, answer.spelling if answer else verdict}
        return Q((f"{field}__in", [shorten(each, MAX_NAME_LENGTH) for each in spellings]))

    def by_flag(self, cases: QuerySet[Case], _: str, flag: str) -> QuerySet[Case]:
        return cases.filter(holds__has=flag) if flag in Hold.values else cases.filter(flags__has=flag)

    def by_conflict(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        choose = cases.filter if _is_yes(wanted) else cases.exclude
        return choose(flags__has=Flag.CONFLICT)

    def by_reason(self, cases: QuerySet[Case], _: str, reason: str) -> QuerySet[Case]:
        waiting = cases.filter(status=Status.NEEDS_REVIEW)
        return waiting.filter(Q(holds__has=reason) | Q(doubts__has=reason, review=None))

    def by_decision(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        return cases.filter(review__isnull=not _is_yes(wanted))

    def by_overruling(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        choose = cases.filter if _is_yes(wanted) else cases.exclude
        return choose(review__isnull=False, is_overruled=True)

    def by_publication(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        checks = (
            FactCheck.objects.outdated()
            if wanted == "outdated"
            else FactCheck.objects.filter(is_published=True)
        )
        choose = cases.filter if wanted == "outdated" or _is_yes(wanted) else cases.exclude
        return choose(pk__in=checks.values("case"))

    def by_source(self, cases: QuerySet[Case], _: str, source: str) -> QuerySet[Case]:
        judgments = judgment_model(self.project.kind).objects.current()
        return cases.filter(Exists(judgments.filter(case=OuterRef("pk"), source=source)))

    def by_part_of_source(self, cases: QuerySet[Case], _: str, part: str) -> QuerySet[Case]:
        """A pasted address stands for its host."""
        named = Q(source__icontains=part) | Q(source__icontains=_AROUND_A_HOST.sub(r"\1", part))
        judgments = judgment_model(self.project.kind).objects.current()
        return cases.filter(Exists(judgments.filter(named, case=OuterRef("pk"))))

    def by_review(self, cases: QuerySet[Case], name: str, _: object) -> QuerySet[Case]:
        """One and the same review meets all three filters, so the first of them applies the others too."""
        who, since, until = asked = [self.form.cleaned_data.get(each) for each in _OF_A_REVIEW]
        if any(asked[: _OF_A_REVIEW.index(name)]):
            return cases
        reviews = Review.objects.all()
        if who:
            users = User.objects.filter(Q(username=who, key_name="") | Q(key_name=who))
            reviews = reviews.filter(Q(by__in=users) | Q(by=None, imported_name=who))
        reviews = reviews.filter(created_at__gte=since) if since else reviews
        reviews = reviews.filter(created_at__lt=until) if until else reviews
        return cases.filter(pk__in=reviews.values("case"))

    def by_gold(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        latest = VerificationResult.objects.filter(case=OuterRef("pk"), revision=OuterRef("decided_revision"))
        is_so = HasMetadata("correct", "true" if _is_yes(wanted) else "false", column="data")
        found = cases.filter(LABELLED).exclude(gold="").filter(Exists(latest.filter(is_so)))
        return found.filter(queued_at=None) if hides_waiting_gold(self.viewer, self.project) else found

    def by_deadline(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        choose = cases.filter if _is_yes(wanted) else cases.exclude
        return choose(deadline__lt=timezone.now())

    def by_urgency_problem(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        return cases.filter(urgency_problem__isnull=not _is_yes(wanted))

    def by_metadata(self, cases: QuerySet[Case], name: str, value: str) -> QuerySet[Case]:
        if hits := self._hits(name, value):
            return hits.among(cases)
        return cases.filter(HasMetadata(name.removeprefix(METADATA), value))

    def by_words(self, cases: QuerySet[Case], name: str, words: str) -> QuerySet[Case]:
        if hits := self._hits(name, words):
            return hits.among(cases)
        folded = _terms(words)
        return narrow(cases, folded).filter(*(Q(search_text__contains=word) for word in folded))

    def _hits(self, name: str, value: str) -> Hits | None:
        if name.startswith(METADATA):
            return with_metadata(self.project.pk, name.removeprefix(METADATA), value)
        return with_words(self.project.pk, _terms(value)) if name == "q" else None


def find_cases(project: Project, asked: Mapping[str, str], by: User | None) -> QuerySet[Case]:
    """Strictly: a filter that was passed over would give other cases than were meant."""
    search = CaseFilter(asked, project=project, viewer=by)
    problems = [Problem(name, "is not a filter of cases") for name in asked if name not in search.filters]
    problems += [Problem(name, " ".join(errors)) for name, errors in search.form.errors.items()]
    if problems:
        raise InvalidInput(problems)
    found: QuerySet[Case] = search.qs
    return found
