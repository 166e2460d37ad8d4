"""Reading a file of cases, for the commands that learn from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aggregation.cases import Case
from aggregation.engine import check_gold
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from aggregation.learning.examples import Example, usable
from aggregation.many.mismatches import mismatches
from aggregation.policy import Policy
from aggregation.wording import amount
from verdicts.management.reading import read_entries


def read_cases(
    options: Mapping[str, Any], policy: Policy, say: Callable[[str], None], *, gold: bool = True
) -> list[Case]:
    """One bad case refuses the file, since figures from what is left of it could mislead.

    Of several with one id, the last counts. Without `gold`, theirs is neither checked nor kept.
    """
    cases: list[Case] = []
    problems: list[Problem] = []
    with read_entries(options, "Reading", say) as entries:
        for entry in entries:
            problems += entry.problems
            if len(problems) >= MAX_PROBLEMS:
                break
            if entry.case:
                cases.append(check_gold(entry.case, policy) if gold else replace(entry.case, gold=None))
    if problems:
        raise InvalidInput(problems)
    # A case without gold never takes the place of one that has it.
    distinct = {case.id: case for case in sorted(cases, key=lambda case: case.gold is not None)}
    if repeats := len(cases) - len(distinct):
        say(f"Passed over {amount(repeats, 'case')} whose id comes again later in the file.")
    for caution in mismatches(cases, policy):
        say(caution)
    return list(distinct.values())


def examples_among(cases: Sequence[Case], say: Callable[[str], None]) -> list[Example]:
    examples = usable(Example(case, is_random=True) for case in cases)
    if unlabelled := len(cases) - len(examples):
        say(f"Passed over {amount(unlabelled, 'case')} without gold.")
    return examples


def read_examples(options: Mapping[str, Any], policy: Policy, say: Callable[[str], None]) -> list[Example]:
    return examples_among(read_cases(options, policy, say), say)
