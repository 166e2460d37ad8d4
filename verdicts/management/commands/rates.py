import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from aggregation.shares.api import shares_of
from aggregation.shares.rows import Interval, group_key
from verdicts.management.base import DeskCommand
from verdicts.management.labels import read_cases
from verdicts.management.policy_options import add_policy_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments
from verdicts.management.text_tables import table


class Command(DeskCommand):
    help = "Estimate each label's true share in a file, whose gold is a random sample. Needs no database."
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
        shares = shares_of(read_cases(options, policy, self.say), by, options["confidence"], policy)
        interval = f"{options['confidence']:.0%} interval"
        if options["json"]:
            self.stdout.write(json.dumps(shares.differences(*pair) if pair else shares.rates()))
        elif pair:
            gaps = ([each["label"], *_cells(each, "+.1%")] for each in shares.differences(*pair))
            self.stdout.write(table(f"{pair[0]} less {pair[1]}", ["Label", "Difference", interval], gaps))
        else:
            rows = (
                [
                    f"{group_key(each['group']) or '(none)'}: {each['label']}" if by else each["label"],
                    *(
                        f"{each['cases']:,}",
                        f"{each['labelled']:,}",
                        f"{each['raw']:.1%}",
                        *_cells(each, ".1%"),
                    ),
                ]
                for each in shares.rates()
            )
            self.stdout.write(
                table("Rates", ["Label", "Cases", "Labelled", "Raw", "Corrected", interval], rows)
            )


def _cells(found: Interval, style: str) -> list[str]:
    estimate = "no labels" if found["estimate"] is None else format(found["estimate"], style)
    return [estimate, f"{found['low']:{style}} to {found['high']:{style}}"]
