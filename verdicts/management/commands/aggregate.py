import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from aggregation.cases import Case
from aggregation.engine import aggregate_case, check_gold
from aggregation.errors import MAX_PROBLEMS, InvalidInput
from aggregation.many.mismatches import LOOKED_AT, mismatches
from aggregation.policy import RELIABILITY, Policy
from verdicts.formats.reading import on_line
from verdicts.management.base import DeskCommand
from verdicts.management.policy_options import add_policy_arguments, policy_from
from verdicts.management.reading import add_reading_arguments, read_entries


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_policy_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        policy = policy_from(options)
        if policy.lacks_a_model:
            command = "verdicts fit" + " --unlabelled" * (policy.strategy == RELIABILITY)
            self.say(
                f"Without --model, the {policy.strategy} strategy is the plain vote. `{command}` makes a model."
            )
        read = bad = 0
        items: list[Case] = []
        with read_entries(options, "Aggregating", self.say) as entries:
            for entry in entries:
                read += 1
                case = entry.case
                error = self._print_result(case, policy, entry.line) if case else InvalidInput(entry.problems)
                if case and case.kind.spec.has_own_labels and len(items) < LOOKED_AT:
                    items.append(case)
                if error:
                    bad += 1
                    if bad <= MAX_PROBLEMS:
                        self.say(error)
        for caution in mismatches(items, policy):
            self.say(caution)
        if bad:
            raise CommandError(f"{bad:,} of {read:,} cases could not be aggregated")
        if not read:
            raise CommandError(f"{options['file']} holds no cases")

    def _print_result(self, case: Case, policy: Policy, line: int) -> InvalidInput | None:
        try:
            self.print_line(json.dumps(aggregate_case(check_gold(case, policy), policy)))
        except InvalidInput as error:
            return on_line(error, line)
        return None
