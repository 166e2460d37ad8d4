"""Finding the answer in a completion, and deciding when two answers are the same."""

from aggregation.answers.reading import canonical, is_cut_off, matches_gold, read_answers
from aggregation.answers.values import Answer, Reading

__all__ = ["Answer", "Reading", "canonical", "is_cut_off", "matches_gold", "read_answers"]
