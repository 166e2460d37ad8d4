"""A policy: the strategy, thresholds and weights by which cases are decided and sent to review."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem, problems_in
from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.learning.model import LEARNED as LEARNED
from aggregation.learning.model import RELIABILITY as RELIABILITY
from aggregation.learning.model import Budget, ErrorRate, Model
from aggregation.limits import MAX_JUDGMENTS, MAX_NAME_LENGTH
from aggregation.own_labels import label_key
from aggregation.parsing.fields import Label
from aggregation.template import check_template
from aggregation.text import clean_if_text, clean_text, quote, shorten

BAYESIAN = "bayesian"
# The strategies that need a model. Without one, each is the plain vote.
FITTED = (LEARNED, RELIABILITY)
ENSEMBLE_MEMBERS = ("majority_vote", "best_of_n", "weighted_vote")
MAX_ALIASES = 1_000
MAX_DUE_HOURS = 87_600
MAX_LABELS = 100
MAX_PRIORS = 100
MAX_RATINGS = 30
MAX_REVIEWS_PER_DAY = 100_000
MAX_TEMPLATE_LENGTH = 2_000
MAX_WEIGHT = 1_000_000
MAX_WEIGHTED_SOURCES = 10_000

_OF_OWN_LABELS = ("labels", "aliases", "ordered")
_COUNTING = ("min_confidence", "min_evidence", "source_weights", "half_life_days")
# The setting that says when a flag is raised.
_RAISED_BY = {
    Flag.CONFLICT: "conflict_threshold",
    Flag.THIN_EVIDENCE: "min_judgments",
    Flag.SYNTHETIC_SEGMENT: "min_segment_frames",
}
OTHER_CONDITIONS = (
    "Since its threshold was certified, the policy has changed which judgments count, what errors cost or which flags "
    "are always reviewed. That calls for a new model."
)
# The API adds these to a policy that it serves, and what it serves can be sent back.
_READ_ONLY = frozenset({"version", "kind", "created_at", "created_by"})


Name: TypeAlias = Annotated[
    str, Field(strict=True, max_length=MAX_NAME_LENGTH), BeforeValidator(clean_if_text)
]
FieldName: TypeAlias = Annotated[Name | None, AfterValidator(lambda name: name or None)]
Proportion: TypeAlias = Annotated[float, Field(strict=True, ge=0, le=1)]
Count: TypeAlias = Annotated[int, Field(strict=True, ge=1, le=MAX_JUDGMENTS)]
Weight: TypeAlias = Annotated[float, Field(strict=True, ge=0, le=MAX_WEIGHT)]
Days: TypeAlias = Annotated[float, Field(strict=True, gt=0, le=1_000_000)]
Cost: TypeAlias = Annotated[float, Field(strict=True, gt=0, le=MAX_WEIGHT)]
Description: TypeAlias = Annotated[str, Field(strict=True, max_length=500), BeforeValidator(clean_if_text)]
Template: TypeAlias = Annotated[
    str,
    Field(strict=True, max_length=MAX_TEMPLATE_LENGTH),
    BeforeValidator(clean_if_text),
    AfterValidator(check_template),
]


class Policy(BaseModel):
    """How a case's judgments become a verdict, and which verdicts go to a person."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    # Off only for measuring a policy, which reads verdicts and flags by the thousand and no sentence.
    explains: ClassVar[bool] = True

    strategy: Name | None = Field(
        default=None,
        description="How judgments are combined. By default, weighted_vote for claims and majority_vote "
        "for videos and questions.",
    )
    min_confidence: Proportion | None = Field(
        default=None,
        description="Evidence and frames under this confidence are left out. By default, 0.5 for claims "
        "and 0 for videos.",
    )
    high_confidence: Proportion = Field(
        default=0.75, description="The confidence from which confidence_threshold counts evidence."
    )
    conflict_threshold: Proportion = Field(
        default=0.3, description="Two opposing sides are in conflict when both have at least this share."
    )
    min_evidence: Count = Field(
        default=1, description="With fewer counted judgments than this, the case is left undecided."
    )
    min_judgments: Count = Field(
        default=2, description="With fewer counted judgments than this, the evidence is flagged as thin."
    )
    review_below: Proportion = Field(
        default=0.6, description="A conflict goes to review when the winner's share is under this."
    )
    min_segment_frames: Count = Field(
        default=3, description="How many consecutive AI_GENERATED frames from one source make a segment."
    )
    uncertain_below: Proportion | None = Field(
        default=None,
        description="A video is UNCERTAIN when the winner's share is under this. Off by default.",
    )
    source_weights: dict[Name, Weight] = Field(
        default={},
        max_length=MAX_WEIGHTED_SOURCES,
        description="A factor on each source's votes. A source that is not listed has 1; 0 leaves it out.",
    )
    half_life_days: Days | None = Field(
        default=None,
        description="Evidence loses half of its weight for each such span by which it is older than the "
        "newest in its case. Off by default.",
    )
    ensemble: dict[Name, Weight] = Field(
        default={"majority_vote": 0.5, "best_of_n": 0.5},
        description="The strategies of an ensemble, each with its weight. They are scaled to add up to 1.",
    )
    review_flags: tuple[Flag, ...] = Field(
        default=tuple(flag for flag in Flag if flag is not Flag.GUESSED),
        max_length=100,
        description="The flags that send a case to review. Leaving guessed out does not switch it off: "
        "review_guesses does.",
    )
    # A switch of its own, since a stored list without `guessed` does not show that anyone declined it.
    review_guesses: bool = Field(
        default=True,
        strict=True,
        description="The flag guessed sends a question to review, whether or not review_flags lists it.",
    )
    explanation_template: Template = Field(
        default="",
        description="The desk's own wording for explanations, with placeholders such as {verdict}. Empty for "
        "the built-in one, which {explanation} stands for.",
    )
    second_review: bool = Field(
        default=False,
        strict=True,
        description="Every review needs a second one, by someone who cannot see the first. If they "
        "disagree, a lead decides.",
    )
    second_review_share: Annotated[float, Field(strict=True, gt=0, le=1)] = Field(
        default=1.0,
        description="While second_review is on, the share of cases, drawn at random, that get one.",
    )
    priority_field: FieldName = Field(
        default=None,
        description="A field of the cases' metadata. Larger numbers in it are served first, after people's flags.",
    )
    due_field: FieldName = Field(
        default=None, description="A field of the cases' metadata that gives a case's deadline, in ISO 8601."
    )
    due_hours: Annotated[float, Field(strict=True, gt=0, le=MAX_DUE_HOURS)] | None = Field(
        default=None,
        description="A case with no deadline of its own is due this many hours after it joins the queue.",
    )
    ratings: dict[Name, Name] = Field(
        default={},
        max_length=MAX_RATINGS,
        description="The desk's own words for a decision on a claim or a video, each with the verdict that "
        "it stands for.",
    )
    prior: dict[Name, Weight] = Field(
        default={},
        max_length=MAX_PRIORS,
        description="The votes that each verdict or answer starts with under bayesian. One that is not "
        "listed has 1.",
    )
    model: Model | None = Field(
        default=None, description="The fitted model that learned or reliability uses."
    )
    max_error: ErrorRate | None = Field(
        default=None,
        description="The share of automatically cleared cases that may be wrong. It takes effect through "
        "the next model that is fitted.",
    )
    max_risk: Weight = Field(
        default=0.2,
        description="With a learned model and no error budget, a case goes to review when its risk is above this. "
        "The risk is the chance that its verdict is wrong, times the cost of that.",
    )
    error_costs: dict[Label, Cost] = Field(
        default={},
        max_length=MAX_LABELS,
        description="The cost of getting a case wrong whose truth is that label. One that is not listed has 1. With "
        "a learned model, the verdict and the queue minimise the expected cost.",
    )
    reviews_per_day: Annotated[int, Field(strict=True, ge=0, le=MAX_REVIEWS_PER_DAY)] | None = Field(
        default=None,
        description="How many reviews the desk can do in a day, audits included. The queue takes the riskiest "
        "cases that fit, and the other doubtful ones are deferred. No limit by default.",
    )
    always_review: tuple[Flag, ...] = Field(
        default=(),
        max_length=100,
        description="The flags that send a case to review whatever its probability. A threshold is certified "
        "on the other cases, so changing them calls for a new model.",
    )
    learning: bool = Field(
        default=False, strict=True, description="The desk audits cases at random, and fits new models."
    )
    audit_rate: Proportion = Field(
        default=0.05, description="The share of all cases that is audited while learning is on."
    )
    gold_is_random: bool = Field(
        default=False,
        strict=True,
        description="Declares the cases that have gold a random sample of all cases, so that they can "
        "certify a threshold and be shown as the project's accuracy.",
    )

    labels: tuple[Label, ...] | None = Field(
        default=None,
        min_length=2,
        max_length=MAX_LABELS,
        description="An item's possible labels, in order. Without them, the labels are whatever arrives.",
    )
    aliases: dict[Label, Label] = Field(
        default={},
        max_length=MAX_ALIASES,
        description="Other spellings of an item's labels, each with its label.",
    )
    ordered: bool = Field(default=False, strict=True, description="An item's labels are a scale.")
    label_descriptions: dict[Label, Description] = Field(
        default={}, max_length=MAX_LABELS, description="What each of an item's labels means, for reviewers."
    )

    @field_validator("labels", "aliases", "label_descriptions")
    @classmethod
    def _check_labels(cls, named: Collection[str] | None, info: ValidationInfo) -> Collection[str] | None:
        seen: set[str] = set()
        for name in named or ():
            if not name or label_key(name) in seen:
                raise ValueError(f"{quote(name)} is empty, or is there twice")
            seen.add(label_key(name))
        if isinstance(named, dict):
            listed = {label_key(label): label for label in info.data.get("labels") or ()}
            for name, label in (
                named.items() if info.field_name == "aliases" else zip(named, named, strict=True)
            ):
                if not label or (listed and label_key(label) not in listed):
                    raise ValueError(_not_among(label, "a label", listed.values()))
                if label_key(name) != label_key(label) and (
                    label_key(name) in listed or label_key(label) in seen - listed.keys()
                ):
                    raise ValueError(
                        f"{quote(name)} cannot stand for {quote(label)}: a name is a label or an alias, not both"
                    )
        return named

    @field_validator("strategy")
    @classmethod
    def _check_strategy(cls, strategy: str | None) -> str | None:
        known = {name: None for kind in Kind for name in kind.spec.strategies}
        if strategy is not None and strategy not in known:
            raise ValueError(_not_among(strategy, "a strategy", known))
        return strategy

    @field_validator("ensemble")
    @classmethod
    def _check_members(cls, members: dict[str, float]) -> dict[str, float]:
        for name in members:
            if name not in ENSEMBLE_MEMBERS:
                raise ValueError(_not_among(name, "a strategy for an ensemble", ENSEMBLE_MEMBERS))
        if not any(members.values()):
            raise ValueError("needs at least one strategy with a weight above 0")
        # A fixed order, so that a result never depends on how its policy was written.
        return {name: members[name] for name in ENSEMBLE_MEMBERS if name in members}

    @field_validator("review_flags", "always_review")
    @classmethod
    def _order_flags(cls, flags: tuple[Flag, ...]) -> tuple[Flag, ...]:
        return tuple(flag for flag in Flag if flag in flags)

    @property
    def lacks_a_model(self) -> bool:
        return self.strategy in FITTED and (self.model is None or self.model.strategy != self.strategy)

    @property
    def has_probabilities(self) -> bool:
        """Whether a learned model is in force, so that it decides what needs a person in place of the flags."""
        return self.strategy == LEARNED and not self.lacks_a_model

    @property
    def budget(self) -> Budget | None:
        """The error budget that is in force, if one is. A threshold holds only for the rule that was certified."""
        if self.model is None or self.strategy != LEARNED or (budget := self.model.budget) is None:
            return None
        if budget.conditions is None:
            holds = not self.always_review and not self.costs(self.model.kind)
        else:
            holds = budget.conditions == self.clearing_conditions(self.model.kind)
        return (
            budget
            if holds or budget.threshold is None
            else Budget(max_error=budget.max_error, reason=OTHER_CONDITIONS)
        )

    @property
    def reviewed_flags(self) -> tuple[Flag, ...]:
        """Every flag that sends a case to review while no learned model is in force."""
        return self._order_flags(
            (*self.review_flags, Flag.GUESSED) if self.review_guesses else self.review_flags
        )

    @property
    def audit_share(self) -> float:
        return self.audit_rate if self.learning else 0.0

    def costs(self, kind: Kind) -> dict[str, float]:
        """The error costs other than 1, by `label_key`."""
        if not self.error_costs:
            return {}
        named = kind.spec.labels_under(self).named
        return {label_key(named(name) or name): cost for name, cost in self.error_costs.items() if cost != 1}

    def clearing_conditions(self, kind: Kind) -> dict[str, Any]:
        """Every setting that, with a model and its threshold, decides which cases are cleared."""
        names = (*_COUNTING, *(_RAISED_BY[flag] for flag in self.always_review if flag in _RAISED_BY))
        conditions = {name: getattr(self, name) for name in names}
        if kind.spec.own_labels:
            conditions |= self.model_dump(mode="json", include=set(_OF_OWN_LABELS))
            # One that only respells a label changes no count.
            conditions["aliases"] = {a: b for a, b in self.aliases.items() if label_key(a) != label_key(b)}
        if self.min_confidence is None:
            conditions["min_confidence"] = kind.spec.min_confidence
        if costs := self.costs(kind):
            # Only if there are any, since stored budgets from before costs must still hold.
            conditions["error_costs"] = costs
        return conditions | {"always_review": list(map(str, self.always_review))}

    def clears_like(self, other: "Policy", kind: Kind) -> bool:
        """Whether a model clears the same cases under both, so that a threshold carries over."""
        return self.clearing_conditions(kind) == other.clearing_conditions(kind)

    def clearing_nothing(self, reason: str) -> Self:
        """This policy with its model's threshold withdrawn, if it has one."""
        if not (self.model and self.model.budget and self.model.budget.threshold is not None):
            return self
        budget = Budget(max_error=self.model.budget.max_error, reason=reason)
        return self.model_copy(update={"model": self.model.model_copy(update={"budget": budget})})

    def for_kind(self, kind: Kind) -> Self:
        """This policy with the kind's defaults filled in. Free of cost once they are."""
        if self.strategy is not None and self.strategy not in kind.spec.strategies:
            raise InvalidInput([_foreign_strategy(self.strategy, kind)])
        if self.model is not None and self.model.kind is not kind:
            raise InvalidInput.at("model", f"was fitted on {self.model.kind}s, and cannot judge {kind}s")
        if not kind.spec.own_labels and (
            self.labels or self.aliases or self.ordered or self.label_descriptions
        ):
            name = next(name for name in (*_OF_OWN_LABELS, "label_descriptions") if getattr(self, name))
            raise InvalidInput.at(name, f"is for items: {kind}s do not take labels of your own")
        kind.spec.check_policy(self)
        for name in () if kind.spec.has_answers else self.prior:
            if (labels := kind.spec.labels_under(self)).named(name) is None:
                raise InvalidInput.at("prior", _not_among(name, "a verdict", labels))
        if self.error_costs:
            _check_costs(self, kind)
        if self.strategy is not None and self.min_confidence is not None:
            return self
        minimum = kind.spec.min_confidence if self.min_confidence is None else self.min_confidence
        strategy = self.strategy or kind.spec.default_strategy
        return self.model_copy(update={"strategy": strategy, "min_confidence": minimum})


def parse_policy(data: object, kind: Kind | None = None) -> Policy:
    """A policy from JSON, or InvalidInput. Given a kind, its defaults are filled in."""
    if not isinstance(data, Mapping):
        raise InvalidInput.at("", f"a policy should be an object, not {quote(data)}")
    fields = {name: data[name] for name in Policy.model_fields if name in data}
    unknown = [name for name in data if name not in fields and name not in _READ_ONLY]
    problems = [_unknown_field(str(name)) for name in unknown[:MAX_PROBLEMS]]
    strategy = fields.get("strategy")
    if kind is not None and isinstance(strategy, str) and strategy not in kind.spec.strategies:
        problems.append(_foreign_strategy(fields.pop("strategy"), kind))
    try:
        policy = Policy.model_validate(fields)
    except ValidationError as error:
        raise InvalidInput([*problems, *problems_in(error)]) from None
    if problems:
        raise InvalidInput(problems)
    return policy if kind is None else _with_ratings_read(policy, kind).for_kind(kind)


def _check_costs(policy: Policy, kind: Kind) -> None:
    if kind.spec.has_answers:
        raise InvalidInput.at("error_costs", f"are for labels: a {kind}'s verdict is its answer")
    labels, seen = kind.spec.labels_under(policy), set()
    for name in policy.error_costs:
        if (label := labels.named(name)) is None:
            raise InvalidInput.at("error_costs", _not_among(name, "a verdict", labels))
        if label_key(label) in seen:
            raise InvalidInput.at("error_costs", f"{quote(label)} is there twice")
        seen.add(label_key(label))


def _with_ratings_read(policy: Policy, kind: Kind) -> Policy:
    if policy.ratings and kind.spec.has_answers:
        raise InvalidInput.at("ratings", f"are for claims and videos: a {kind}'s verdict is its answer")
    if policy.ratings and kind.spec.own_labels:
        raise InvalidInput.at("ratings", f"are for claims and videos: {kind}s have labels of your own")
    labels = kind.spec.labels_under(policy)
    ratings: dict[str, str] = {}
    for written, name in policy.ratings.items():
        word, verdict = written.strip(), labels.named(name)
        if verdict is None:
            raise InvalidInput.at(f"ratings.{word}", _not_among(name, "a verdict", labels))
        if not word or word.casefold() in map(str.casefold, ratings):
            raise InvalidInput.at("ratings", f"{quote(written)} is empty, or is there twice")
        # A review can give a rating in place of the verdict, so one word must not mean two things.
        if any(word.casefold() == label.casefold() != verdict.casefold() for label in labels):
            raise InvalidInput.at(f"ratings.{word}", f"is itself a verdict, and cannot stand for {verdict}")
        ratings[word] = verdict
    return policy.model_copy(update={"ratings": ratings})


def _unknown_field(name: str) -> Problem:
    name = clean_text(shorten(name, 60))
    near = get_close_matches(name, Policy.model_fields, n=1)
    advice = f"did you mean {quote(near[0])}?" if near else f"the fields are {', '.join(Policy.model_fields)}"
    return Problem(name, f"is not a field of a policy; {advice}")


def _foreign_strategy(name: str, kind: Kind) -> Problem:
    return Problem("strategy", _not_among(name, f"a strategy for {kind}s", kind.spec.strategies))


def _not_among(name: str, what: str, choices: Iterable[str]) -> str:
    return f"{quote(name)} is not {what}; choose from {', '.join(choices)}"
