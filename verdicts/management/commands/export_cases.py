import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from aggregation.progress import progress_bar
from verdicts.http import case_pages, origin
from verdicts.management.base import DeskCommand, project_named
from verdicts.usecases.exporting import FORMATS, export_cases
from verdicts.usecases.projects.search import find_cases


class Command(DeskCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", metavar="SLUG", required=True)
        parser.add_argument("--format", choices=list(FORMATS), default="jsonl", help="default: %(default)s")
        parser.add_argument(
            "--filter",
            metavar="NAME=VALUE",
            action="append",
            default=[],
            help="one of the list's filters, as in metadata.model=small",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        project, format = project_named(options["project"]), options["format"]
        if format in ("xlsx", "parquet") and sys.stdout.isatty():
            raise CommandError(f"{format} is not text; add `> cases.{format}` to write it to a file")
        if format != "jsonl" and not settings.PUBLIC_URL:
            self.say(f"PUBLIC_URL is not set, so links to cases start with {origin()}.")
        cases = find_cases(project, dict(each.partition("=")[::2] for each in options["filter"]), None)
        # On a terminal, the cases themselves show how far it has come.
        with progress_bar("Writing", quiet=sys.stdout.isatty()) as progress:
            pages = case_pages(project)
            for chunk in export_cases(
                project=project, cases=cases, format=format, pages=pages, by=None, progress=progress
            ):
                sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
