"""A fitted model, as it is stored. One of any released format must load, and give the same results, for ever."""

from math import exp, log
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.text import clean_if_text, quote

LEARNED = "learned"
RELIABILITY = "reliability"
FORMAT = 1
MAX_SOURCES = 200

ErrorRate: TypeAlias = Annotated[float, Field(strict=True, gt=0, lt=1)]
_Chance: TypeAlias = Annotated[float, Field(strict=True, ge=0, le=1)]
_Count: TypeAlias = Annotated[int, Field(strict=True, ge=0, le=10**12)]
_Text: TypeAlias = Annotated[str, Field(strict=True, max_length=1_000), BeforeValidator(clean_if_text)]
_Source: TypeAlias = Annotated[
    str, Field(strict=True, max_length=MAX_NAME_LENGTH), BeforeValidator(clean_if_text)
]
Weights: TypeAlias = dict[_Text, Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]]


def weight_names(kind: Kind) -> list[str]:
    """`vote` weighs that reading for any verdict, and `vote:REFUTED` is added to it for that verdict alone."""
    readings = kind.spec.readings
    return [*readings, *(f"{reading}:{verdict}" for reading in readings for verdict in kind.spec.labels)]


def _is_absent(value: object) -> bool:
    return value is None


class Budget(BaseModel):
    """What random labels, on which the weights were not fitted, allow to be cleared without a person."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    max_error: ErrorRate = Field(description="The share of cleared cases that may be wrong.")
    threshold: _Chance | None = Field(
        default=None, description="The probability from which a case is cleared. Null clears nothing."
    )
    max_cost: float | None = Field(
        default=None,
        strict=True,
        exclude_if=_is_absent,
        description="With error costs, the highest expected cost that a cleared case may have as well.",
    )
    labels: _Count = Field(default=0, description="How many labels there were to certify it.")
    cleared: _Count = Field(default=0, description="How many of those the threshold clears.")
    errors: _Count = Field(default=0, description="How many of the cleared ones were wrong.")
    bound: _Chance | None = Field(
        default=None, description="The exact upper bound on their error, as the test found it."
    )
    reason: _Text = Field(default="", description="Why nothing is cleared.")
    labels_wanted: _Count | None = Field(
        default=None, description="Roughly how many more random labels would help, if any would."
    )
    labels_wanted_range: tuple[_Count, _Count | None] | None = Field(
        default=None,
        exclude_if=_is_absent,
        description="How many it would take with good luck and with bad. The second is null if none may be enough.",
    )
    conditions: dict[_Source, JsonValue] | None = Field(
        default=None,
        description="The settings of the policy under which the threshold was certified. Under others it clears "
        "nothing. If null, it is taken to hold wherever no flag is always reviewed.",
    )

    def clears(self, probability: float | None, cost: float | None = None) -> bool:
        if self.max_cost is not None and (cost is None or cost > self.max_cost):
            return False
        return probability is not None and self.threshold is not None and probability >= self.threshold


class Calibration(BaseModel):
    """A rising curve from what the weights give the likeliest verdict to its probability."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    slope: float = Field(strict=True, gt=0, le=20, description="The factor on the log-odds.")
    shift: float = Field(strict=True, ge=-100, le=100, description="What is then added to them.")

    def of(self, chance: float) -> float:
        bounded = min(max(chance, 1e-9), 1 - 1e-9)
        return 1 / (1 + exp(-self.slope * log(bounded / (1 - bounded)) - self.shift))


class Unlabelled(BaseModel):
    """What a model for the `reliability` strategy found in its sources' agreement."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    cases: _Count = Field(description="How many cases it was fitted on.")
    bloc: list[_Source] = Field(
        default=[],
        max_length=MAX_SOURCES,
        description="Sources that agree in a way that no other bears out. All sources then weigh the same.",
    )
    copies: list[Annotated[list[_Source], Field(min_length=2, max_length=MAX_SOURCES)]] = Field(
        default=[], max_length=MAX_SOURCES, description="Groups of sources that share one voice."
    )


class Model(BaseModel):
    """The weights of the `learned` strategy or, with `unlabelled`, of `reliability`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal[1] = Field(description="The version of this layout.")
    kind: Kind = Field(description="The kind of case that it was fitted on.")
    labels: _Count = Field(description="How many labelled cases the weights were fitted on.")
    voices: Annotated[_Count, Field(ge=1)] = Field(
        default=1,
        description="How many judgments, or a video's detectors, nine in ten of those cases had at least.",
    )
    weights: Weights = Field(description="The weights that hold for every source.")
    sources: dict[_Source, Weights] = Field(
        default={}, max_length=MAX_SOURCES, description="What is added to them for particular sources."
    )
    budget: Budget | None = Field(default=None, description="The error budget, if one was asked for.")
    calibration: Calibration | None = Field(
        default=None, exclude_if=_is_absent, description="Only in a model that is the plain vote."
    )
    unlabelled: Unlabelled | None = Field(
        default=None,
        exclude_if=_is_absent,
        description="Only in a model fitted without labels.",
    )

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if self.unlabelled and self.budget:
            raise ValueError("a model that was fitted without labels can have no error budget")
        used = set(self.weights).union(*self.sources.values())
        if self.kind.spec.has_own_labels:
            used = {name.partition(":")[0] for name in used}
        if unknown := used.difference(weight_names(self.kind)):
            raise ValueError(f"{quote(min(unknown))} is not a weight of a model for {self.kind}s")
        return self

    @property
    def strategy(self) -> str:
        return RELIABILITY if self.unlabelled else LEARNED

    @property
    def known_labels(self) -> list[str]:
        """The keys of the user's own labels that it was fitted on."""
        return [name.removeprefix("base:") for name in self.weights if name.startswith("base:")]

    def weighs_like(self, other: "Model | None") -> bool:
        """Whether the two are one model, whatever has become of its budget."""
        parts = {"voices", "weights", "sources", "calibration", "unlabelled"}
        return other is not None and self.model_dump(include=parts) == other.model_dump(include=parts)


def parse_model(data: object) -> Model:
    """A model from JSON, or InvalidInput."""
    written = data.get("format") if isinstance(data, dict) else None
    if written is None:
        raise InvalidInput.at("", "this is not a model; `verdicts fit` writes one")
    if isinstance(written, int) and written > FORMAT:
        raise InvalidInput.at("format", f"is {quote(written)}, which needs a newer release of Verdict Desk")
    return checked(Model, data)
