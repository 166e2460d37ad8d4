"""The `verdicts` command. It loads only as much as the command that was asked for needs."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper

from aggregation.version import VERSION
from verdicts.management.summaries import SUMMARIES
from verdicts.site.current_folder import never_import_from_it

# These need neither settings nor models.
_ONLY_READ_FILES = {"aggregate", "compare", "evaluate", "fit", "rates"}
# Django's own commands that open the database. Ours prepare it themselves.
_NEED_A_DATA_DIR = {"check", "dbshell", "makemigrations", "migrate", "runserver", "showmigrations"}
_NEED_TABLES = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "shell"}


def main() -> None:
    never_import_from_it()
    if isinstance(sys.stdout, TextIOWrapper):
        # A console, or a pipe on Windows, may have no place for a letter. Standard error does this by itself.
        sys.stdout.reconfigure(errors="backslashreplace")
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        if command in ("--version", "version"):
            print(VERSION)
        elif len(sys.argv) <= 2 and command in ("", "help", "-h", "--help"):
            print(_usage())
        elif command in _ONLY_READ_FILES:
            _run_on_files(command)
        else:
            _run_with_django(command)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader (`| head`) has what it wanted.
        _drop_unwritten_output()
        sys.exit(141)
    except OSError as error:
        from verdicts.site.storage import LACK_OF_ROOM

        if error.errno not in LACK_OF_ROOM:
            raise
        _drop_unwritten_output()
        sys.exit(f"Stopped, since {error.filename or 'a file'} cannot be written: {error.strerror}")


def _drop_unwritten_output() -> None:
    """Python would complain again while flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run_on_files(command: str) -> None:
    from verdicts.site.tuning import tune_garbage_collector

    tune_garbage_collector()
    # Django would load them at the end, to close connections that were never opened.
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    import_module(f"verdicts.management.commands.{command}").Command().run_from_argv(sys.argv)


def _run_with_django(command: str) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from verdicts.site import storage

    os.environ["DJANGO_SETTINGS_MODULE"] = "verdicts.site.settings"
    try:
        django.setup()
        if command in _NEED_A_DATA_DIR:
            storage.make_data_dir()
        elif command in _NEED_TABLES:
            storage.prepare_database()
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {storage.with_its_cause(error)}")


def _usage() -> str:
    """Django's own help would bury these among some thirty others."""
    lines = [f"  {name:<14}{summary}" for name, summary in SUMMARIES.items()]
    closing = "`verdicts COMMAND --help` explains one. `verdicts help --commands` lists Django's too."
    return "\n".join(["usage: verdicts COMMAND", "", *lines, "", closing])
