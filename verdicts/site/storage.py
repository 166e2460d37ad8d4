"""What is kept on disk. It is made on first use, so that commands with no database write nothing."""

import errno
import os
import secrets
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from aggregation.progress import progress_bar

LACK_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_ROOM = 2**20


class WholeFiles(FileSystemStorage):
    """A file is on the disk whole before anything records it, or not at all."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            name = str(super()._save(name, content))  # type: ignore[misc]
            with Path(self.path(name)).open("r+b") as written:
                os.fsync(written)
        except OSError:
            self.delete(name)
            raise
        return name


def make_data_dir() -> Path:
    folder: Path = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"cannot use {folder} as VERDICTS_DATA_DIR: {error.strerror}") from None
    return folder


def is_disk_full() -> bool:
    """That of the data folder. SQLite often reports it as a plain I/O error."""
    try:
        return shutil.disk_usage(settings.DATA_DIR).free < _LEAST_ROOM
    except OSError:
        return False


def with_its_cause(error: OperationalError) -> str:
    return f"{error}. The disk of {settings.DATA_DIR} is full" if is_disk_full() else str(error)


@cache
def stored_secret_key() -> str:
    path = make_data_dir() / "secret-key"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()


def prepare_database(*, migrate: bool = False) -> None:
    """Have the tables ready. A database server is only migrated when asked, since others may be using it."""
    folder = make_data_dir()
    if not migrate and connection.vendor != "sqlite":
        require_current_tables()
    elif _migrations_due():
        with progress_bar("Preparing the database"), FileLock(folder / "migrate.lock"):
            call_command("migrate", interactive=False, verbosity=0)


def require_current_tables() -> None:
    if _migrations_due():
        raise ImproperlyConfigured("the database is not up to date; run `verdicts migrate` first")


def _migrations_due() -> bool:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise ImproperlyConfigured(f"cannot open the database: {with_its_cause(error)}") from None
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
