import json
from argparse import ArgumentParser
from typing import Any

from verdicts.management.base import DeskCommand
from verdicts.management.labels import examples_among, read_cases, read_examples
from verdicts.management.panel_text import panel_text
from verdicts.management.policy_options import add_policy_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments, progress_bar
from verdicts.management.report_text import report_text
from verdicts.management.sign_off_replay import replay, replay_text
from verdicts.site.tuning import tune_garbage_collector


class Command(DeskCommand):
    help = (
        "Compare the judges of the cases in a file, and every strategy against their gold. Needs no database."
    )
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
        # These load scipy, which `verdicts help` can spare.
        from aggregation.learning.evaluation import evaluate
        from aggregation.learning.grid import Grid
        from aggregation.learning.panel import assess_panel

        tune_garbage_collector()
        policy = policy_from(options)
        if options["sign_off"]:
            cases = [example.case for example in read_examples(options, policy, self.say)]
            replayed = replay(cases, policy, options["sign_off"], options["seed"])
            self.stdout.write(json.dumps(replayed) if options["json"] else replay_text(replayed))
            return
        grid = Grid(read_cases(options, policy, self.say), policy)
        report = None
        if grid.is_labelled.any():
            examples = examples_among(grid.cases, self.say)
            with progress_bar("Trying each strategy") as show:
                report = evaluate(examples, policy, grid, show)
            if policy.model and policy.model.labels:
                self.say("The model's figures hold only if it was not fitted on these cases.")
        else:
            self.say("No case has gold, so the judges are compared only with each other.")
        panel = assess_panel(grid)
        if options["json"]:
            strategies = report or {"kind": panel["kind"], "cases": 0, "strategies": []}
            self.stdout.write(json.dumps({**strategies, "panel": panel}))
        else:
            if report:
                self.stdout.write(report_text(report), ending="\n\n")
            self.stdout.write(panel_text(panel, matrices=options["matrices"]))
