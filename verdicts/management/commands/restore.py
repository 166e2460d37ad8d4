from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from aggregation.progress import progress_bar
from verdicts.management.base import DeskCommand
from verdicts.site.storage import make_data_dir
from verdicts.usecases.operating.backups import restore_backup


class Command(DeskCommand):
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="what `verdicts backup` wrote")

    def handle(self, *args: Any, **options: Any) -> None:
        make_data_dir()
        try:
            with options["file"].open("rb") as file, progress_bar("Restoring") as progress:
                rows = restore_backup(file, progress)
        except OSError as error:
            raise CommandError(f"cannot restore {options['file']}: {error.strerror}") from None
        self.say(f"Restored {rows['project']:,} projects and {rows['case']:,} cases.")
