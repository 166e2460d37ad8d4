"""Advice on options. Messages name one as "the NAME option", which a page turns into its own control."""

import re
from itertools import permutations

from aggregation.labels import NLILabel
from aggregation.reading.options import DELIMITERS

# What the Import page calls each option, and its values.
LABELS = {
    "sheet": "Sheet",
    "votes_from": "Votes to count",
    "source": "Name of this run",
    "label_numbers": "Numbers as labels",
    "label_order": "Order of unnamed scores",
    "score_as": "A score beside a label",
    "scale": "Scale of scores",
    "targets": "Targets of lm-evaluation-harness",
    "blank_ids": "Rows with no id",
    "lists": "A list in a cell",
    "decimal": "Decimal mark",
    "date_order": "Date order",
    "delimiter": "Delimiter",
    "encoding": "Encoding",
}
CHOICES: dict[str, dict[str, str]] = {
    "label_order": {",".join(order): ", ".join(order) for order in permutations(NLILabel)},
    "score_as": {"confidence": "Is the confidence in the label", "vote": "Decides in place of the label"},
    "scale": {"1": "0 to 1", "100": "0 to 100", "logit": "Logits"},
    "targets": {
        "answer": "The answer itself",
        "letter": "A letter: 0 is A",
        "choice": "A place in the choices",
        "none": "No gold",
    },
    "blank_ids": {"above": "Continue the case above", "bad": "Are bad rows"},
    "lists": {"samples": "Is several samples", "answer": "Is one answer"},
    "decimal": {"point": "Point: 0.5", "comma": "Comma: 0,5"},
    "date_order": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "delimiter": {name: name.capitalize() for name in DELIMITERS},
}
_NAMES = "|".join(name.replace("_", "-") for name in LABELS)
_VALUE = r"\w+(?: \(\w+ first\))?"
OPTION = rf"the (?P<name>{_NAMES}) option(?: to (?P<values>{_VALUE}(?:(?:,| or) {_VALUE})*))?"


def choice_words(name: str, values: str) -> str:
    """The page's words for the values that OPTION found."""
    each = re.split(r", | or ", re.sub(r" \(.*?\)", "", values))
    return " or ".join(f"“{CHOICES.get(name, {}).get(value, value)}”" for value in each)


def with_controls(message: str) -> str:
    """For a file of rejects, which is read by users of the page and of the command alike."""
    return re.sub(OPTION, _both_names, message)


def _both_names(found: re.Match[str]) -> str:
    name, flag = found["name"].replace("-", "_"), f"--{found['name']}"
    if not (values := found["values"]):
        return f"“{LABELS[name]}” in the preview ({flag})"
    return f"“{LABELS[name]}” in the preview to {choice_words(name, values)} ({flag} {values})"


def set_column(header: str, *fields: str) -> str:
    choices = " or ".join(repr(f"{header}={field}") for field in fields)
    return f"set the columns option to {choices}"


def name_column(field: str) -> str:
    return f"name it with the columns option (HEADER={field})"
