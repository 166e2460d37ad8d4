"""What the commands share. Those that only read files never set Django up, so it imports no model."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_FILE_BYTES
from aggregation.progress import above_the_bar
from aggregation.text import clean_text, quote
from verdicts.management.summaries import SUMMARIES

if TYPE_CHECKING:
    from verdicts.models import Project


class DeskCommand(BaseCommand):
    """Bad input ends in its message and a non-zero exit, not a traceback."""

    uses_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
        "--verbosity",
        "--version",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.help = SUMMARIES[self.__module__.rpartition(".")[2]]

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.uses_database:
            from verdicts.site.storage import prepare_database

            prepare_database()
        try:
            return super().execute(*args, **options)
        except InvalidInput as error:
            raise CommandError(str(error)) from None

    def say(self, message: object) -> None:
        """Messages go to standard error, in plain colours, so that standard output holds only data."""
        with above_the_bar():
            self.stderr.write(str(message), style_func=str)

    def print_line(self, line: str) -> None:
        """Data, while a bar may be showing."""
        with above_the_bar() if self._shares_the_terminal else nullcontext():
            self.stdout.write(line)

    @cached_property
    def _shares_the_terminal(self) -> bool:
        return self.stdout.isatty()


def project_named(slug: str) -> "Project":
    from verdicts.models import Project

    if project := Project.objects.filter(slug=clean_text(slug)).first():
        return project
    known = ", ".join(Project.objects.values_list("slug", flat=True)[:20]) or "none yet"
    raise CommandError(f"there is no project {quote(slug)}; the projects are: {known}")


@contextmanager
def open_input(name: str) -> Iterator[BinaryIO]:
    """A file by name, or standard input for `-`."""
    if name == "-":
        yield sys.stdin.buffer
        return
    try:
        if Path(name).stat().st_size > MAX_FILE_BYTES:
            raise CommandError(f"{name} is too large: the limit is 1 GiB")
        file = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None
    with file:
        yield file
