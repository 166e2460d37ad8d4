"""The operator's settings, which name models, endpoints and keys; and a project's, which cannot."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.parsing.fields import Label
from aggregation.policy import MAX_LABELS
from aggregation.text import clean_if_text


class Judge(NamedTuple):
    kind: Kind
    title: str
    extra: str
    # The operator's settings that it needs. The last one, if there is one, names its model.
    needs: tuple[str, ...]
    # The project's settings that it reads, apart from a rubric's own.
    options: tuple[str, ...]


# Its models are a project's choice among those of the named endpoints.
RUBRIC = "rubric"

JUDGES = {
    "nli": Judge(
        Kind.CLAIM,
        "A model judges each passage against the claim",
        "nli",
        ("nli_model",),
        ("passages", "min_similarity"),
    ),
    "chat": Judge(
        Kind.QUESTION,
        "A language model answers several times",
        "llm",
        ("chat_url", "chat_model"),
        ("samples", "stop_early", "temperature", "max_tokens"),
    ),
    "vision": Judge(
        Kind.VIDEO,
        "A vision model judges sampled frames",
        "video",
        ("vision_url", "vision_model"),
        ("frames", "max_tokens"),
    ),
    "classifier": Judge(
        Kind.VIDEO,
        "An image classifier judges sampled frames",
        "classifier",
        ("classifier_labels", "classifier_model"),
        ("frames",),
    ),
    RUBRIC: Judge(
        Kind.ITEM, "A panel of language models follows your instruction", "llm", (), ("max_tokens",)
    ),
}


def variable_of(setting: str) -> str:
    return f"VERDICTS_{setting.upper()}"


@dataclass(frozen=True)
class Models:
    """Each comes from `VERDICTS_` and its name in capitals."""

    # Trained on FEVER's claims and ANLI's hard cases as well as on MNLI, which suits fact-checking.
    nli_model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    chat_url: str = field(default="", repr=False)
    chat_model: str = ""
    chat_key: str = field(default="", repr=False)
    vision_url: str = field(default="", repr=False)
    vision_model: str = ""
    vision_key: str = field(default="", repr=False)
    classifier_model: str = ""
    classifier_labels: str = ""
    judge_timeout: str = "120"
    # Options that the endpoint is never sent, such as `temperature`.
    chat_omit: str = ""
    vision_omit: str = ""

    @classmethod
    def from_environment(cls, overrides: Mapping[str, Any] | None = None) -> Self:
        given = {
            each.name: (overrides or {}).get(each.name) or os.environ.get(variable_of(each.name), "").strip()
            for each in fields(cls)
        }
        return cls(**{name: value for name, value in given.items() if value})

    def lacking(self, judge: str) -> list[str]:
        return [name for name in JUDGES[judge].needs if not getattr(self, name)]

    def model_of(self, judge: str) -> str:
        return "".join(getattr(self, name) for name in JUDGES[judge].needs[-1:])


_Count = Annotated[int, Field(strict=True, ge=1)]
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), BeforeValidator(clean_if_text)]
# A browser sends CRLF, and the same instruction must not count as another for that.
_Instruction = Annotated[
    str,
    Field(max_length=50_000),
    BeforeValidator(clean_if_text),
    AfterValidator(lambda text: text.replace("\r\n", "\n").strip()),
]


class JudgeSettings(BaseModel):
    """Which of the operator's judges a project uses, and how much it asks of it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    judge: Literal["nli", "chat", "vision", "classifier", "rubric"] | None = Field(
        None, description="Null for none."
    )
    passages: _Count = Field(5, le=50, description="How many passages a claim retrieves from the library.")
    min_similarity: float = Field(
        0.3, ge=-1, le=1, description="A passage whose cosine to the claim is lower is passed over."
    )
    samples: _Count = Field(5, le=100, description="How many completions a question gets.")
    stop_early: bool = Field(
        False, strict=True, description="Stop once more samples cannot change the winner."
    )
    temperature: float = Field(0.7, ge=0, le=2, description="Above 0, so that the samples differ.")
    max_tokens: _Count = Field(
        1024,
        le=100_000,
        description="The longest reply, in tokens. A reasoning model needs several thousand.",
    )
    frames: _Count = Field(5, le=100, description="How many frames are sampled from a video.")
    instruction: _Instruction = Field("", description="How the panel should judge an item.")
    models: tuple[_Name, ...] = Field(
        (), max_length=50, description="The panel: models on offer, each named as `endpoint/model`."
    )
    compared_fields: tuple[_Name, ...] = Field(
        (), description="Two fields of an item. Each model is then asked again with their texts swapped."
    )
    swapped_labels: dict[Label, Label] = Field(
        {}, max_length=MAX_LABELS, description="The labels that change places when the two fields do."
    )
    on_arrival: bool = Field(
        False, strict=True, description="Ask the panel at once about an item that arrives with no votes."
    )

    @field_validator("models")
    @classmethod
    def _once_each(cls, models: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(models))

    @field_validator("compared_fields")
    @classmethod
    def _two_or_none(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if names and not len(set(names)) == len(names) == 2:
            raise ValueError("name two different fields, or none")
        return names


def judges_of(kind: str) -> dict[str, Judge]:
    return {name: judge for name, judge in JUDGES.items() if judge.kind == kind}


def judge_for(kind: Kind, settings: JudgeSettings) -> str:
    """The one that the settings name if it serves this kind, and otherwise the kind's first."""
    return settings.judge if settings.judge in judges_of(kind) else next(iter(judges_of(kind)))
