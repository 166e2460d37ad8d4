"""What every judgment has as it is sent. Each kind adds its own fields."""

from abc import ABC, abstractmethod
from typing import Any

from pydantic import BaseModel, Field, SkipValidation

from aggregation.cases import Judgment
from aggregation.parsing.fields import (
    Name,
)
from aggregation.parsing.scores import LabelOrder

NEEDS_A_LABEL = "is required: evidence needs a label or scores"


class JudgmentInput(BaseModel, ABC):
    key: Name | None = Field(
        None, description="Names the judgment within its case. By default its position, or a vote's source."
    )
    source: Name | None = Field(None, description="The detector, model or publisher.")
    metadata: SkipValidation[dict[str, Any] | None] = Field(
        None, description="Unknown fields are added here."
    )

    @abstractmethod
    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Judgment: ...
