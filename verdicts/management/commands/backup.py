import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import mkstemp
from typing import Any

from django.core.management.base import CommandError
from django.db import OperationalError

from aggregation.progress import Progress, progress_bar
from verdicts.management.base import DeskCommand
from verdicts.site.storage import with_its_cause
from verdicts.usecases.operating.backups import write_backup


class Command(DeskCommand):
    # It must not migrate: a backup is what one takes before that.
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a ZIP file to write, or - for standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["file"]
        try:
            with progress_bar("Backing up") as progress:
                rows = (
                    write_backup(sys.stdout.buffer, progress)
                    if name == "-"
                    else _write_whole(Path(name), progress)
                )
        except OSError as error:
            raise CommandError(f"cannot write {name}: {error.strerror}") from None
        except OperationalError as error:
            raise CommandError(f"cannot read the database: {with_its_cause(error)}") from None
        self.say(f"Backed up {rows['project']:,} projects and {rows['case']:,} cases.")


def _write_whole(path: Path, progress: Progress) -> dict[str, int]:
    """An earlier backup of that name is replaced only by a whole one. Only its owner can read it."""
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            rows = write_backup(file, progress)
            file.flush()
            os.fsync(file.fileno())
        # Windows neither renames nor deletes a file that is open.
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    return rows
