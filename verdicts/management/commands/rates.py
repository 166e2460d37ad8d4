import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from aggregation.many.batches import read_batch
from aggregation.progress import progress_bar
from aggregation.reports.rates import differences_table, rates_table
from aggregation.reports.tables import as_text
from aggregation.shares.api import shares_of
from verdicts.management.base import DeskCommand
from verdicts.management.labels import read_cases
from verdicts.management.policy_options import add_policy_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--by", metavar="FIELD", help="a field of the metadata to group the cases by")
        parser.add_argument(
            "--compare", nargs=2, metavar=("A", "B"), help="give the difference between two groups"
        )
        parser.add_argument(
            "--confidence", type=rate, default=0.9, help="of the intervals; default: %(default)s"
        )
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")
        add_policy_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        by, pair, policy = options["by"], options["compare"], policy_from(options)
        if pair and not by:
            raise CommandError("--compare needs --by, to say which field its groups are values of")
        cases, confidence = read_cases(options, policy, self.say), options["confidence"]
        with progress_bar("Aggregating") as progress:
            shares = shares_of(*read_batch(cases, policy), by, confidence, progress)
            progress("Estimating", 0)
            if pair:
                differences = shares.differences(*pair)
                figures, table = json.dumps(differences), differences_table(differences, confidence, *pair)
            else:
                rates = shares.rates()
                figures, table = json.dumps(rates), rates_table(rates, confidence)
        self.stdout.write(figures if options["json"] else as_text([table]))
