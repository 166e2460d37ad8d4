"""Reading a file of cases with gold, for the commands that learn from it."""

from collections.abc import Callable, Mapping
from typing import Any

from aggregation.engine import check_gold
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from aggregation.learning.examples import Example, usable
from aggregation.policy import Policy
from aggregation.wording import amount
from verdicts.management.reading import read_file, telling_notes, with_progress


def read_examples(options: Mapping[str, Any], policy: Policy, say: Callable[[str], None]) -> list[Example]:
    """One bad case refuses the file, since figures from what is left of it could mislead."""
    examples: list[Example] = []
    problems: list[Problem] = []
    unlabelled = 0
    with read_file(options) as cases, telling_notes(cases, say):
        for entry in with_progress(cases, "Reading"):
            problems += entry.problems
            if len(problems) >= MAX_PROBLEMS:
                break
            if entry.case and entry.case.gold is not None:
                examples.append(Example(check_gold(entry.case, policy), is_random=True))
            else:
                unlabelled += 1
    if problems:
        raise InvalidInput(problems)
    distinct = usable(examples)
    if unlabelled:
        say(f"Passed over {amount(unlabelled, 'case')} without gold.")
    if repeats := len(examples) - len(distinct):
        say(f"Passed over {amount(repeats, 'case')} whose id comes again later in the file.")
    return distinct
