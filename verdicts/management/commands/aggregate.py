import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.errors import MAX_PROBLEMS, InvalidInput
from aggregation.parsing import parse_label_order
from aggregation.policy import Policy, parse_policy
from verdicts.formats.json_text import decode_json
from verdicts.formats.reading import on_line, read_cases
from verdicts.management.base import DeskCommand, open_input


class Command(DeskCommand):
    help = "Print one JSON result a line for the cases in a file. Needs no database and writes nothing."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="JSON or JSON Lines; - is standard input")
        parser.add_argument("--strategy", metavar="NAME", help="overrides the policy's strategy")
        parser.add_argument("--policy", metavar="FILE", help="a policy, as JSON")
        parser.add_argument(
            "--label-order", metavar="A,B,C", help="the NLI model's labels, for unnamed scores"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        policy = _policy(options["policy"], options["strategy"])
        order = parse_label_order(options["label_order"]) if options["label_order"] else None
        read = bad = 0
        with open_input(options["file"]) as file:
            for line, case in read_cases(file, label_order=order):
                read += 1
                error = case if isinstance(case, InvalidInput) else self._print_result(case, policy, line)
                if error:
                    bad += 1
                    if bad <= MAX_PROBLEMS:
                        self.say(error)
        if bad:
            raise CommandError(f"{bad:,} of {read:,} cases could not be aggregated")
        if not read:
            raise CommandError(f"{options['file']} holds no cases")

    def _print_result(self, case: Case, policy: Policy, line: int) -> InvalidInput | None:
        try:
            self.stdout.write(json.dumps(aggregate_case(case, policy)))
        except InvalidInput as error:
            return on_line(error, line)
        return None


def _policy(path: str | None, strategy: str | None) -> Policy:
    policy = Policy()
    if path:
        with open_input(path) as file:
            try:
                policy = parse_policy(decode_json(file.read()))
            except InvalidInput as error:
                raise CommandError(f"{path}: {error}") from None
    return parse_policy(policy.model_dump() | {"strategy": strategy}) if strategy else policy
