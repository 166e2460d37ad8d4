"""The operator's settings, which name models, endpoints and keys; and a project's, which cannot."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from aggregation.labels import Kind


class Judge(NamedTuple):
    kind: Kind
    title: str
    extra: str
    # The operator's settings that it needs. The last one names its model.
    needs: tuple[str, ...]
    # The project's settings that it reads.
    options: tuple[str, ...]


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
        return str(getattr(self, JUDGES[judge].needs[-1]))


_Count = Annotated[int, Field(strict=True, ge=1)]


class JudgeSettings(BaseModel):
    """Which of the operator's judges a project uses, and how much it asks of it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    judge: Literal["nli", "chat", "vision", "classifier"] | None = Field(None, description="Null for none.")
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


def judges_of(kind: str) -> dict[str, Judge]:
    return {name: judge for name, judge in JUDGES.items() if judge.kind == kind}


def judge_for(kind: Kind, settings: JudgeSettings) -> str:
    """The one that the settings name if it serves this kind, and otherwise the kind's first."""
    return settings.judge if settings.judge in judges_of(kind) else next(iter(judges_of(kind)))
