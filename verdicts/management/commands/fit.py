from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from aggregation.explanations.estimates import describe_budget
from aggregation.text import quote
from aggregation.wording import amount
from verdicts.management.base import DeskCommand
from verdicts.management.labels import read_examples
from verdicts.management.policy_options import add_label_arguments, policy_from
from verdicts.management.reading import add_reading_arguments


class Command(DeskCommand):
    help = "Learn a model from the gold of the cases in a file, and write it as JSON. Needs no database."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", metavar="MODEL", required=True, type=Path, help="the file to write")
        parser.add_argument(
            "--max-error",
            metavar="RATE",
            type=_rate,
            help="the share of cleared cases that may be wrong, as in 0.05; it declares FILE a random sample",
        )
        parser.add_argument("--policy", metavar="FILE", help="the policy that the model will be used with")
        add_label_arguments(parser)
        add_reading_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from aggregation.learning.fitting import fit  # Loads scipy, which `verdicts help` can spare.

        out: Path = options["out"]
        if out.exists() and Path(options["file"]).exists() and out.samefile(options["file"]):
            raise CommandError("--out is the file of cases itself; give the model a name of its own")
        policy = policy_from(options)
        model = fit(read_examples(options, policy, self.say), policy, max_error=options["max_error"]).model
        try:
            out.write_text(model.model_dump_json(indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise CommandError(f"cannot write {out}: {error.strerror}") from None
        self.say(f"Fitted on {amount(model.labels, f'labelled {model.kind}')}, and wrote {out}.")
        if model.budget:
            self.say(describe_budget(model.budget))


def _rate(written: str) -> float:
    try:
        rate = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
    except ValueError:
        rate = 0
    if not 0 < rate < 1:
        raise ArgumentTypeError(f"should be above 0 and under 1, as in 0.05 or 5%, not {quote(written)}")
    return rate
