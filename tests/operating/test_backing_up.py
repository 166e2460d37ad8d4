import json
import os
from pathlib import Path
from zipfile import ZipFile

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import claim, make_project, store
from verdicts.management.commands import backup
from verdicts.usecases.operating import backups


def test_the_file_is_closed_before_it_takes_its_name(transactional_db, tmp_path, monkeypatch):
    """As Windows demands."""
    opened, were_closed = [], []

    def write(file, progress):
        opened.append(file)
        return backups.write_backup(file, progress)

    def replace(path, target):
        were_closed.append(opened[0].closed)
        os.replace(path, target)  # noqa: PTH105

    monkeypatch.setattr(backup, "write_backup", write)
    monkeypatch.setattr(Path, "replace", replace)

    call_command("backup", str(tmp_path / "desk.zip"))

    assert (were_closed, [each.name for each in tmp_path.iterdir()]) == ([True], ["desk.zip"])


def test_a_table_is_read_a_few_rows_at_a_time(transactional_db, tmp_path, monkeypatch):
    store(make_project("claims", "claim"), *map(claim, "abcde"))
    monkeypatch.setattr(backups, "_AT_A_TIME", 2)

    with CaptureQueriesContext(connection) as queries:
        call_command("backup", str(tmp_path / "desk.zip"))

    with ZipFile(tmp_path / "desk.zip") as archive:
        names, *rows = map(json.loads, archive.read("tables/case.jsonl").splitlines())
    assert [row[names.index("external_id")] for row in rows] == list("abcde")
    assert {each["sql"][-7:] for each in queries if 'FROM "verdicts_case"' in each["sql"]} == {"LIMIT 2"}
