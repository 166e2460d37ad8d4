"""Finding the answer in a completion, and deciding when two answers are the same."""

from typing import TYPE_CHECKING

from aggregation.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from aggregation.answers.guesses import guess_among
    from aggregation.answers.merges import merge_answers
    from aggregation.answers.reading import canonical, is_cut_off, matches_gold, read_answers
    from aggregation.answers.values import Answer, Reading
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "guesses": "guess_among",
            "merges": "merge_answers",
            "reading": "canonical is_cut_off matches_gold read_answers",
            "values": "Answer Reading",
        },
    )

__all__ = [
    "Answer",
    "Reading",
    "canonical",
    "guess_among",
    "is_cut_off",
    "matches_gold",
    "merge_answers",
    "read_answers",
]
