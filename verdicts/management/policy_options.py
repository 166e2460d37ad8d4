"""The flags that give a policy to the commands that need no database."""

import csv
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.core.management.base import CommandError

from aggregation.errors import InvalidInput
from aggregation.learning.model import parse_model
from aggregation.policy import OTHER_CONDITIONS, Policy, parse_policy
from aggregation.reading.json_text import decode_json
from aggregation.text import quote
from verdicts.management.base import open_input

Parsed = TypeVar("Parsed")


def add_policy_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strategy", metavar="NAME", help="overrides the policy's strategy")
    parser.add_argument("--policy", metavar="FILE", help="a policy, as JSON")
    parser.add_argument("--model", metavar="FILE", help="a model from `fit`; it selects its strategy")
    add_label_arguments(parser)


def add_label_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--labels", metavar="A,B,C", help="an item's labels in order; other votes are left out"
    )
    parser.add_argument("--ordered", action="store_true", help="an item's labels are a scale")


def label_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    labels = (
        {"labels": next(csv.reader([options["labels"]], skipinitialspace=True))}
        if options.get("labels")
        else {}
    )
    return labels | ({"ordered": True} if options.get("ordered") else {})


def policy_from(options: Mapping[str, Any]) -> Policy:
    settings = _read(options["policy"], parse_policy).model_dump() if options["policy"] else {}
    if options.get("model"):
        model = _read(options["model"], parse_model)
        settings |= {"strategy": model.strategy, "model": model}
    if options.get("strategy"):
        settings["strategy"] = options["strategy"]
    policy = parse_policy(settings | label_settings(options))
    if policy.budget and policy.budget.reason == OTHER_CONDITIONS:
        print(f"The model clears nothing here. {OTHER_CONDITIONS} `fit` takes --policy.", file=sys.stderr)
    return policy


def _read(path: str, parse: Callable[[object], Parsed]) -> Parsed:
    with open_input(path) as file:
        try:
            return parse(decode_json(file.read()))
        except InvalidInput as error:
            raise CommandError(f"{path}: {error}") from None


def rate(written: str) -> float:
    try:
        share = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share < 1:
        raise ArgumentTypeError(f"should be above 0 and under 1, as in 0.05 or 5%, not {quote(written)}")
    return share
