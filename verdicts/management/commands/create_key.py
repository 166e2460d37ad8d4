from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from verdicts.management.base import DeskCommand, project_named
from verdicts.models import Role
from verdicts.usecases.people.keys import create_key


class Command(DeskCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="what histories call whoever uses the key")
        parser.add_argument("--project", metavar="SLUG", help="without it, the key is an administrator's")
        parser.add_argument(
            "--role",
            choices=Role.values,
            type=lambda role: role.lower().removesuffix("-only"),
            help="the key's role in the project (default: lead)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        # An empty --project, from an unset shell variable, must not make an administrator.
        project = None if options["project"] is None else project_named(options["project"])
        if options["role"] and not project:
            raise CommandError("--role needs --project, since roles are per project")
        self.stdout.write(
            create_key(name=options["name"], project=project, role=Role(options["role"] or Role.LEAD))
        )
