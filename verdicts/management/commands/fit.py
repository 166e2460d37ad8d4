from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from aggregation.explanations.estimates import advise_on, describe_budget
from aggregation.learning.model import Model
from aggregation.wording import amount
from verdicts.management.base import DeskCommand
from verdicts.management.labels import read_cases, read_examples
from verdicts.management.policy_options import add_label_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments
from verdicts.site.tuning import tune_garbage_collector


class Command(DeskCommand):
    help = "Learn a model from the cases in a file, and write it as JSON. Needs no database."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", metavar="MODEL", required=True, type=Path, help="the file to write")
        parser.add_argument(
            "--max-error",
            metavar="RATE",
            type=rate,
            help="the share of cleared cases that may be wrong, as in 0.05; it declares FILE a random sample",
        )
        parser.add_argument(
            "--unlabelled",
            action="store_true",
            help="ignore gold, and weigh the sources by their agreement, for reliability",
        )
        parser.add_argument("--policy", metavar="FILE", help="the policy that the model will be used with")
        add_label_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        out: Path = options["out"]
        if out.exists() and Path(options["file"]).exists() and out.samefile(options["file"]):
            raise CommandError("--out is the file of cases itself; give the model a name of its own")
        if options["unlabelled"] and options["max_error"]:
            raise CommandError("an error budget needs labels; leave out --unlabelled or --max-error")
        model = self._fit(options)
        try:
            out.write_text(model.model_dump_json(indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise CommandError(f"cannot write {out}: {error.strerror}") from None
        if found := model.unlabelled:
            self.say(
                f"Fitted on {amount(found.cases, model.kind)} without labels, and wrote {out}. {advise_on(found)}"
            )
        else:
            self.say(f"Fitted on {amount(model.labels, f'labelled {model.kind}')}, and wrote {out}.")
        if model.budget:
            self.say(describe_budget(model.budget))

    def _fit(self, options: dict[str, Any]) -> Model:
        # These load scipy, which `verdicts help` can spare.
        from aggregation.learning.fitting import fit
        from aggregation.learning.grid import Grid
        from aggregation.learning.unlabelled import fit_unlabelled

        tune_garbage_collector()
        policy = policy_from(options)
        if options["unlabelled"]:
            return fit_unlabelled(Grid(read_cases(options, policy, self.say, gold=False), policy))
        return fit(read_examples(options, policy, self.say), policy, max_error=options["max_error"]).model
