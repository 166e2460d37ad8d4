import json
from argparse import ArgumentParser
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError

from aggregation.cases import Case
from aggregation.errors import InvalidInput
from aggregation.policy import Policy
from aggregation.progress import progress_bar
from aggregation.reports.comparison import comparison_parts
from aggregation.reports.tables import as_text
from verdicts.formats.json_cases import records_of
from verdicts.management.base import DeskCommand, open_input
from verdicts.management.labels import read_cases
from verdicts.management.policy_options import add_policy_arguments, policy_from
from verdicts.management.reading import add_reading_arguments

if TYPE_CHECKING:
    from aggregation.learning.comparing import Run

_OF_B = ("strategy", "policy", "model")


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_reading_arguments(parser, "A")
        parser.add_argument(
            "other",
            metavar="B",
            nargs="?",
            help="the second run; by default, A again. Either can be what `aggregate` printed",
        )
        parser.add_argument(
            "--json", action="store_true", help="print every figure and every flipped case, as JSON"
        )
        add_policy_arguments(parser)
        group = parser.add_argument_group(
            "another policy for B", "With any of these, B takes none of A's three."
        )
        for name in _OF_B:
            group.add_argument(f"--{name}-b", metavar="NAME" if name == "strategy" else "FILE")

    def handle(self, *args: Any, **options: Any) -> None:
        # These load scipy, which --help and a bad flag can spare.
        from aggregation.learning.comparing import Run, compare_runs
        from aggregation.many.runs import run_of_cases

        of_b = {name: options[f"{name}_b"] for name in _OF_B}
        if not options["other"] and not any(of_b.values()):
            raise CommandError(
                "there is nothing to compare with; give B, --strategy-b, --policy-b or --model-b"
            )
        policies = [policy_from(options), policy_from(options | of_b if any(of_b.values()) else options)]
        first = self._read(options["file"], options, policies[0])
        second = self._read(options["other"], options, policies[1]) if options["other"] else first
        if isinstance(second, Run) and any(of_b.values()):
            raise CommandError("another policy cannot change results that are there already; give the cases")
        with progress_bar("Aggregating") as progress:
            sides = zip((first, second), policies, strict=True)
            runs = [
                side if isinstance(side, Run) else run_of_cases(side, rules, progress)
                for side, rules in sides
            ]
            progress("Comparing", 0)
            found = compare_runs(*runs)
        self.stdout.write(json.dumps(found) if options["json"] else as_text(comparison_parts(found)))

    def _read(self, name: str, options: dict[str, Any], policy: Policy) -> "Run | list[Case]":
        from aggregation.many.runs import is_a_result, run_of_results

        try:
            if name != "-":
                with progress_bar("Reading"), open_input(name) as file, records_of(file) as records:
                    first = None
                    with suppress(InvalidInput):
                        first = next(records, None)
                    if is_a_result(first):
                        return run_of_results([first, *records])
            return read_cases(options | {"file": name}, policy, self.say)
        except InvalidInput as error:
            raise CommandError(f"{name}: {error}") from None
