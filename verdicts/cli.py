"""The `verdicts` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from aggregation.version import VERSION

# Django's own commands that open the database. Ours prepare it themselves.
_NEED_A_DATA_DIR = {"check", "dbshell", "makemigrations", "migrate", "runserver", "showmigrations"}
_NEED_TABLES = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "shell"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdicts.site.settings"
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("--version", "version"):
        print(VERSION)
        return
    try:
        _prepare(command)
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader (`| head`) has what it wanted. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _prepare(command: str) -> None:
    import django

    from verdicts.site import storage

    django.setup()
    if command in _NEED_A_DATA_DIR:
        storage.make_data_dir()
    elif command in _NEED_TABLES:
        storage.prepare_database()
