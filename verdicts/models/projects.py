from dataclasses import replace
from functools import cached_property

from django.db import models
from django.utils import timezone

from aggregation import policy as rules
from aggregation.kinds.spec import KindSpec
from aggregation.labels import Kind, Labels
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.own_labels import in_order, label_key
from aggregation.parsing.case import ForAJudge
from verdicts.kinds import KINDS
from verdicts.kinds.desk_kind import DeskKind
from verdicts.models.append_only import AppendOnly
from verdicts.models.fields import JSONTextField
from verdicts.models.users import User


class LivingProjects(models.Manager["Project"]):
    def get_queryset(self) -> "models.QuerySet[Project]":
        return super().get_queryset().filter(deleting_at=None)


class Project(models.Model):
    """Cases of one kind, the people who work on them, and the policy that decides them."""

    slug = models.SlugField(max_length=64, unique=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    kind = models.CharField(max_length=16, choices=[(kind.value, kind.title()) for kind in Kind])
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    judge = models.CharField(max_length=16, blank=True, help_text="The built-in judge, if it has one.")
    judge_options = JSONTextField(default=dict, blank=True)
    deleting_at = models.DateTimeField(
        null=True, blank=True, help_text="When it was deleted, or last had rows removed."
    )
    # Copied from the policy in force, since every page shows it.
    alarm = models.TextField(
        blank=True, help_text="Why clearing has stopped, while audits contradict the budget."
    )
    alarmed_at = models.DateTimeField(null=True, blank=True, help_text="When the last alarm was raised.")
    # Copied from its sign-offs, since every page and every lease asks.
    open_sign_off = models.BigIntegerField(null=True, blank=True)
    urgency = JSONTextField(
        null=True,
        blank=True,
        help_text="The policy's settings for priority and deadlines, which ingestion needs.",
    )
    seen_labels = JSONTextField(default=list, blank=True, help_text="Its own labels, as each first arrived.")
    allowances = JSONTextField(
        null=True, blank=True, help_text="For each error budget, the confidence that its fits have left."
    )

    objects = LivingProjects()
    with_deleted = models.Manager["Project"]()

    class Meta:
        ordering = ["name", "slug"]

    def __str__(self) -> str:
        return self.name

    @property
    def spec(self) -> KindSpec:
        return Kind(self.kind).spec

    @property
    def desk_kind(self) -> DeskKind:
        return KINDS[self.kind]

    @property
    def labels(self) -> Labels:
        """What a case can be decided as. With no list in the policy, any label can, and these have arrived."""
        if not self.spec.own_labels:
            return self.spec.labels
        labels = self.spec.labels_under(self.as_spelled_here(self.policy.rules))
        seen = {label_key(label): label for each in self.seen_labels if (label := labels.named(each))}
        return labels or replace(labels, names=in_order(seen.values()))

    def as_spelled_here(self, policy: rules.Policy) -> rules.Policy:
        """With no list, each case would otherwise spell a label as its own judges did."""
        if policy.labels or not self.seen_labels:
            return policy
        spellings = {label: label for label in (*self.seen_labels, *policy.aliases.values())}
        return policy.model_copy(update={"aliases": spellings | policy.aliases})

    @property
    def own_policies(self) -> "models.QuerySet[Policy]":
        return self.policies.filter(is_imported=False)

    @property
    def for_its_judge(self) -> ForAJudge | None:
        """With no judge, a claim can still come bare, and waits for a person."""
        takes_bare_cases = self.judge or self.desk_kind.is_fact_checked
        return ForAJudge(Kind(self.kind), reads_passages=bool(self.judge)) if takes_bare_cases else None

    @cached_property
    def policy(self) -> "Policy":
        """The policy in force."""
        policy: Policy = self.own_policies.latest("version")
        return policy


class Policy(AppendOnly):
    """One numbered version of a project's strategy and thresholds, with every default written out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="policies")
    version = models.PositiveIntegerField()
    is_imported = models.BooleanField(
        default=False, help_text="It made imported results, and is never in force."
    )
    settings = JSONTextField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    certified_at = models.DateTimeField(
        null=True, help_text="When the labels were read, if this version adopts a model that the desk fitted."
    )

    class Meta:
        verbose_name_plural = "policies"
        constraints = [
            models.UniqueConstraint(
                fields=["project", "version"],
                condition=models.Q(is_imported=False),
                name="one_policy_per_version",
            )
        ]

    def __str__(self) -> str:
        return f"policy {self.version}"

    @cached_property
    def rules(self) -> rules.Policy:
        return rules.parse_policy(self.settings)
