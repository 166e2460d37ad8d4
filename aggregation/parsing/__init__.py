"""The one JSON shape of a case: checking it into frozen values, and writing those back."""

from aggregation.parsing.case import list_names, parse_case

__all__ = ["list_names", "parse_case"]
