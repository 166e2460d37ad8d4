import json
from argparse import ArgumentParser
from typing import Any

from verdicts.management.base import DeskCommand
from verdicts.management.labels import read_examples
from verdicts.management.policy_options import add_policy_arguments, policy_from
from verdicts.management.reading import add_reading_arguments
from verdicts.management.report_text import report_text


class Command(DeskCommand):
    help = "Compare every strategy against the gold of the cases in a file. Needs no database."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print every figure, as JSON")
        add_policy_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from aggregation.learning.evaluation import evaluate  # Loads scipy, which `verdicts help` can spare.

        policy = policy_from(options)
        report = evaluate(read_examples(options, policy, self.say), policy)
        if policy.model:
            self.say("The model's figures hold only if it was not fitted on these cases.")
        self.stdout.write(json.dumps(report) if options["json"] else report_text(report))
