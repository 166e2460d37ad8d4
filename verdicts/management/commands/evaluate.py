import json
from argparse import ArgumentParser
from typing import Any

from aggregation.progress import progress_bar
from aggregation.reports.tables import as_text
from verdicts.management.base import DeskCommand
from verdicts.management.labels import examples_among, read_cases, read_examples
from verdicts.management.policy_options import add_policy_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments
from verdicts.management.sign_off_replay import replay, replay_text


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print every figure, as JSON")
        parser.add_argument("--matrices", action="store_true", help="print each judge's confusion matrix too")
        parser.add_argument(
            "--sign-off",
            metavar="RATE",
            type=rate,
            help="replay a sign-off at this limit, as in 0.05, with gold as the reviewer",
        )
        parser.add_argument("--seed", metavar="N", type=int, help="of the sign-off's random sample")
        add_policy_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        # This loads scipy, which --help and a bad flag can spare.
        from aggregation.many.learning import evaluate_all, evaluation_with_panel

        policy = policy_from(options)
        if options["sign_off"]:
            cases = [example.case for example in read_examples(options, policy, self.say)]
            with progress_bar("Aggregating") as progress:
                replayed = replay(cases, policy, options["sign_off"], options["seed"], progress)
            self.stdout.write(json.dumps(replayed) if options["json"] else replay_text(replayed))
            return
        cases = read_cases(options, policy, self.say)
        if any(case.gold is not None for case in cases):
            examples_among(cases, self.say)
        else:
            self.say("No case has gold, so the judges are compared only with each other.")
        with progress_bar("Evaluating") as progress:
            report = evaluate_all(cases, policy, progress)
        if options["json"]:
            self.stdout.write(json.dumps(report))
            return
        self.stdout.write(as_text(evaluation_with_panel(report, matrices=options["matrices"])))
        hints = ["--strategy shows the details of another strategy."] * bool(report["strategies"])
        if not options["matrices"] and any(judge["confusion"] for judge in report["panel"]["judges"]):
            hints.append("--matrices shows each judge's confusion matrix.")
        self.stdout.write("".join(f"\n{hint}" for hint in hints))
