"""A whole desk in one ZIP file, which either database can restore. docs/reference/backups.md has the layout."""

import base64
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from aggregation.errors import InvalidInput
from aggregation.progress import Progress, tracked, unheeded
from aggregation.version import VERSION
from verdicts.models.bulk import insert_rows

FORMAT = 1

_APP = "verdicts"
_MANIFEST = "backup.json"
_AT_A_TIME = 2_000
_SQLITE_LAST_ID = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"


def write_backup(file: IO[bytes], progress: Progress = unheeded) -> dict[str, int]:
    """The desk as it was at one moment, while it goes on working. Gives the number of rows in each table."""
    loader = MigrationLoader(connection)
    # The database's own last migration, so that a newer release can back it up before upgrading it.
    migration = max((name for app, name in loader.applied_migrations if app == _APP), default=None)
    if migration is None:
        raise InvalidInput.at("", "there is no desk in this database")
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
        tables = _tables(migration)
        # The last ids are near enough to the numbers of rows, which would take long to count.
        advance = _counting("Backing up", sum(map(_last_id, tables.values())), progress)
        rows = {name: _write_table(archive, name, model, advance) for name, model in tables.items()}
        for name in tracked(_media_of(tables), "Backing up the media", progress):
            # A file can go, with its case, after the snapshot was taken.
            if (path := settings.MEDIA_ROOT / name).is_file():
                archive.write(path, f"media/{name}", ZIP_STORED)
        manifest = {"format": FORMAT, "version": VERSION, "migration": migration, "rows": rows}
        manifest["last_ids"] = {name: _last_id(model) for name, model in tables.items()}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
    return rows


def restore_backup(file: IO[bytes], progress: Progress = unheeded) -> dict[str, int]:
    """Into an empty database: at the backup's own migration, and then upgraded like any other."""
    try:
        with ZipFile(file) as archive:
            manifest = _read_manifest(archive)
            _require_an_empty_database()
            progress("Making the tables", 0)
            call_command("migrate", _APP, manifest["migration"], verbosity=0)
            tables = _tables(manifest["migration"])
            advance = _counting("Restoring", sum(manifest["rows"][name] for name in tables), progress)
            with transaction.atomic():
                for name, model in tables.items():
                    _read_table(archive, name, model, manifest["rows"][name], advance)
                    _set_last_id(model, manifest["last_ids"][name])
                _read_files(archive, _media_of(tables), progress)
    except InvalidInput:
        raise
    except (BadZipFile, ZlibError, EOFError, KeyError, TypeError, ValueError, NotImplementedError) as error:
        raise InvalidInput.at("", f"this is not a whole backup, and nothing was restored ({error})") from None
    except DatabaseError as error:
        raise InvalidInput.at(
            "", f"the database refused the backup, and nothing was restored ({error})"
        ) from None
    progress("Bringing it up to date", 0)
    call_command("migrate", verbosity=0)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    return dict(manifest["rows"])


def _counting(step: str, total: int, progress: Progress) -> Callable[[int], None]:
    """A function to tell how many more rows are done."""
    done = 0

    def advance(rows: int) -> None:
        nonlocal done
        done += rows
        progress(step, done / max(total, done))

    return advance


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # Not `atomic`, which takes the write lock here.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def _tables(migration: str) -> dict[str, type[models.Model]]:
    """The models as they were at that migration."""
    loader = MigrationLoader(None)
    if (_APP, migration) not in loader.graph.nodes:
        raise InvalidInput.at("", f"this needs a newer release of Verdict Desk (migration {migration})")
    found = loader.project_state((_APP, migration)).apps.get_app_config(_APP).get_models()
    return {model.__name__.lower(): model for model in found if not model._meta.proxy}


def _last_id(model: type[models.Model]) -> int:
    """That of a deleted row too, so that its address is never given to another."""
    sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    with connection.cursor() as cursor:
        cursor.execute(_SQLITE_LAST_ID if connection.vendor == "sqlite" else sql, [model._meta.db_table])
        return int(cursor.fetchone()[0] or 0)


def _set_last_id(model: type[models.Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        elif last:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])


def _media_of(tables: dict[str, type[models.Model]]) -> list[str]:
    return [name for model in tables.values() for name in _stored_files(model)]


def _stored_files(model: type[models.Model]) -> Iterator[str]:
    for field in model._meta.concrete_fields:
        if isinstance(field, models.FileField):
            yield from (name for rows in _in_runs(model, [field.name]) for (name,) in rows if name)


def _in_runs(model: type[models.Model], names: list[str]) -> Iterator[list[tuple[Any, ...]]]:
    """A query for each run, since PostgreSQL would send the whole of a table at once."""
    rest = rows = model._base_manager.order_by("pk").values_list("pk", *names)
    while some := list(rest[:_AT_A_TIME]):
        yield [row[1:] for row in some]
        rest = rows.filter(pk__gt=some[-1][0])


def _write_table(
    archive: ZipFile, name: str, model: type[models.Model], advance: Callable[[int], None]
) -> int:
    names, count = [field.name for field in model._meta.concrete_fields], 0
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
        member.write(f"{encode(names)}\n".encode())
        for some in _in_runs(model, names):
            member.write("".join(f"{encode(row)}\n" for row in some).encode())
            count += len(some)
            advance(len(some))
    return count


def _as_text(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def _read_manifest(archive: ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(_MANIFEST))
    if manifest["format"] > FORMAT:
        raise InvalidInput.at("", f"this backup needs Verdict Desk {manifest['version']} or later")
    _tables(manifest["migration"])
    return manifest


def _require_an_empty_database() -> None:
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table in (f"{_APP}_project", f"{_APP}_user"):
                cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
                if cursor.fetchone():
                    message = "this desk is not empty; restore into a new VERDICTS_DATA_DIR or a new database"
                    raise InvalidInput.at("", message)
            elif table == f"{_APP}_invitation":
                # The link for a first account, if the desk was started before it was restored.
                cursor.execute(f"DELETE FROM {table} WHERE created_by_id IS NULL")


def _read_table(
    archive: ZipFile, name: str, model: type[models.Model], expected: int, advance: Callable[[int], None]
) -> None:
    fields = {field.name: field for field in model._meta.concrete_fields}
    with archive.open(f"tables/{name}.jsonl") as member:
        lines = map(json.loads, member)
        names: list[str] = next(lines, [])
        as_text = [
            (place, fields[each].to_python)
            for place, each in enumerate(names)
            if isinstance(fields[each], models.DateTimeField | models.BinaryField)
        ]
        while rows := list(islice(lines, _AT_A_TIME)):
            for row in rows:
                for place, read in as_text:
                    row[place] = read(row[place])
            insert_rows(model, names, rows)
            advance(len(rows))
    if (found := model._base_manager.count()) != expected:
        raise ValueError(f"table {name} has {found:,} rows, not {expected:,}")


def _read_files(archive: ZipFile, names: list[str], progress: Progress) -> None:
    root: Path = settings.MEDIA_ROOT
    members = set(archive.namelist())
    for name in tracked(names, "Restoring the media", progress):
        path = (root / name).resolve()
        if not path.is_relative_to(root.resolve()):
            raise ValueError(f"{name} lies outside the media folder")
        # When only the database is moving, the files are in place already.
        if f"media/{name}" in members and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(f"media/{name}") as source, path.with_suffix(".part").open("wb") as target:
                shutil.copyfileobj(source, target)
            path.with_suffix(".part").replace(path)
