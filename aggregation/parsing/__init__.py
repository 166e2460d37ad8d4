"""The one JSON shape of a case: checking it into frozen values, and writing those back."""

from aggregation.parsing.case import (
    ForAJudge,
    case_around,
    case_shape,
    list_names,
    parse_case,
    parse_judgment,
)
from aggregation.parsing.scores import LabelOrder, parse_label_order
from aggregation.parsing.writing import case_to_json, judgment_to_json

__all__ = [
    "ForAJudge",
    "LabelOrder",
    "case_around",
    "case_shape",
    "case_to_json",
    "judgment_to_json",
    "list_names",
    "parse_case",
    "parse_judgment",
    "parse_label_order",
]
