"""The `verdicts` command."""

import os
import sys
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from aggregation.version import VERSION
from verdicts.site import storage
from verdicts.site.current_folder import never_import_from_it

# Django's own commands that open the database. Ours prepare it themselves.
_NEED_A_DATA_DIR = {"check", "dbshell", "makemigrations", "migrate", "runserver", "showmigrations"}
_NEED_TABLES = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "shell"}


def main() -> None:
    never_import_from_it()
    if isinstance(sys.stdout, TextIOWrapper):
        # A console, or a pipe on Windows, may have no place for a letter. Standard error does this by itself.
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdicts.site.settings"
    command = sys.argv[1] if len(sys.argv) > 1 else ""
    if command in ("--version", "version"):
        print(VERSION)
        return
    try:
        _prepare(command)
        if len(sys.argv) <= 2 and command in ("", "help", "-h", "--help"):
            print(_usage())
            return
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Configuration error: {error}")
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {storage.with_its_cause(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader (`| head`) has what it wanted.
        _drop_unwritten_output()
        sys.exit(141)
    except OSError as error:
        if error.errno not in storage.LACK_OF_ROOM:
            raise
        _drop_unwritten_output()
        sys.exit(f"Stopped, since {error.filename or 'a file'} cannot be written: {error.strerror}")


def _drop_unwritten_output() -> None:
    """Python would complain again while flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare(command: str) -> None:
    django.setup()
    if command in _NEED_A_DATA_DIR:
        storage.make_data_dir()
    elif command in _NEED_TABLES:
        storage.prepare_database()


def _usage() -> str:
    """Django's own help would bury these among some thirty others."""
    ours = sorted(name for name, app in get_commands().items() if app == "verdicts")
    lines = [f"  {name:<14}{load_command_class('verdicts', name).help}" for name in ours]
    closing = "`verdicts COMMAND --help` explains one. `verdicts help --commands` lists Django's too."
    return "\n".join(["usage: verdicts COMMAND", "", *lines, "", closing])
