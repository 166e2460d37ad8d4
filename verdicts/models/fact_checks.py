"""What a fact-checking desk keeps beside a claim: how to find it again, what it duplicates, and its write-up."""

import secrets
from typing import Any, Self

from django.db import models
from django.db.models import Exists, F, OuterRef

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.cases import Case, Hold
from verdicts.models.fields import JSONTextField
from verdicts.models.reviews import Review


class LikenessKey(models.Model):
    """One of the few numbers under which a claim is filed. See `models.likeness`.

    PostgreSQL has a B-tree on the key and the case, and SQLite has `fts_indexes.LIKENESS_KEYS`.
    """

    case = models.ForeignKey(Case, models.CASCADE, related_name="likeness_keys")
    key = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.key)


class DuplicateQuerySet(models.QuerySet["Duplicate"]):
    def standing(self) -> Self:
        """Those whose review is the decision that stands, or has been upheld by it."""
        return self.filter(review__lte=F("case__review"), review__verdict=F("case__review_verdict"))


class Duplicate(models.Model):
    """A review that took its verdict from another claim."""

    case = models.OneToOneField(Case, models.CASCADE, related_name="duplicate")
    review = models.OneToOneField(Review, models.CASCADE, related_name="duplicate")
    # An id and not a key, since an import may bring the original later than its duplicate.
    original = models.CharField("the original's id", max_length=MAX_NAME_LENGTH)
    is_outdated = models.BooleanField(default=False, help_text="The original has been reworded since.")

    objects = DuplicateQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["original"], name="duplicates_by_original")]

    def __str__(self) -> str:
        return f"case {self.case_id} duplicates {self.original}"


def new_token() -> str:
    return secrets.token_hex(8)


class FactCheckQuerySet(models.QuerySet["FactCheck"]):
    def outdated(self) -> Self:
        """Published, though the claim has since been reopened, reworded or decided otherwise."""
        as_published = Case.objects.filter(
            pk=OuterRef("case"),
            review_verdict=OuterRef("verdict"),
            review__rating=OuterRef("rating"),
            text=OuterRef("claim"),
        ).exclude(holds__has=Hold.REOPENED)
        return self.filter(~Exists(as_published), is_published=True)


class FactCheck(models.Model):
    """A claim's write-up. What was published is kept whole, so that nothing done to the case changes it."""

    case = models.OneToOneField(Case, models.CASCADE, related_name="fact_check")
    token = models.CharField(
        max_length=32, default=new_token, db_index=True, help_text="Names its public page."
    )
    version = models.PositiveIntegerField(default=0, help_text="It rises whenever the draft changes.")
    is_published = models.BooleanField(default=False)
    # Copied from the latest edition, for lists to filter on.
    verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    rating = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    claim = models.TextField(blank=True)
    draft = JSONTextField(default=dict, help_text="A `formats.fact_checks.Draft`.")
    editions = JSONTextField(default=list, help_text="Each a `formats.fact_checks.Edition`, oldest first.")

    objects = FactCheckQuerySet.as_manager()

    def __str__(self) -> str:
        return f"fact-check of case {self.case_id}"

    @property
    def state(self) -> str:
        if self.editions:
            return "published" if self.is_published else "withdrawn"
        return "draft" if self.pk else "none"

    @property
    def is_outdated(self) -> bool:
        return self.is_published and FactCheck.objects.outdated().filter(pk=self.pk).exists()

    def add_edition(self, edition: dict[str, Any]) -> None:
        self.editions = [*self.editions, edition]
        self.is_published = not edition["is_withdrawal"]
        self.verdict, self.rating, self.claim = edition["verdict"], edition["rating"], edition["claim"]
