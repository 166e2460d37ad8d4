from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from aggregation.explanations.estimates import describe_fit
from aggregation.learning.model import Model
from aggregation.progress import progress_bar
from verdicts.management.base import DeskCommand
from verdicts.management.labels import examples_among, read_cases
from verdicts.management.policy_options import add_label_arguments, policy_from, rate
from verdicts.management.reading import add_reading_arguments


class Command(DeskCommand):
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
        self.say(describe_fit(model))
        self.say(f"Wrote {out}.")

    def _fit(self, options: dict[str, Any]) -> Model:
        # This loads scipy, which --help and a bad flag can spare.
        from aggregation.many.learning import fit_to

        policy, unlabelled = policy_from(options), options["unlabelled"]
        cases = read_cases(options, policy, self.say, gold=not unlabelled)
        if not unlabelled:
            examples_among(cases, self.say)
        with progress_bar("Fitting") as progress:
            return fit_to(cases, policy, options["max_error"], unlabelled=unlabelled, progress=progress)
