"""What a person sees on a terminal while a command works."""

import json
import os
import re
import subprocess
from contextlib import suppress

import pytest

from aggregation import progress
from tests.builders import claim
from tests.servers import wait_for

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")


def on_a_terminal(desk, *arguments, output_too=False):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    process = subprocess.Popen(
        [*desk.command, *arguments],
        # Every report is drawn, however soon it follows the last.
        env=desk.env | {"TQDM_MININTERVAL": "0"},
        cwd=desk.folder,
        stdout=theirs if output_too else subprocess.DEVNULL,
        stderr=theirs,
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while more := os.read(ours, 2**16):
            shown += more
    os.close(ours)
    assert process.wait() == 0, shown
    return shown.decode()


@pytest.fixture(autouse=True)
def cases(tmp_path):
    lines = (json.dumps(claim(id=f"c{number}", gold="SUPPORTED")) for number in range(30))
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))


@pytest.mark.parametrize(
    ("command", "step"),
    [
        ("aggregate", "Aggregating"),
        ("evaluate", "Trying each strategy"),
        ("evaluate --sign-off 0.2", "Reviewing"),
        ("fit --out model.json", "Fitting"),
        ("compare --strategy-b majority_vote", "Comparing"),
        ("rates", "Estimating"),
        ("judge", "Judging"),
    ],
)
def test_a_command_on_a_file_names_its_step_on_a_bar(desk, command, step):
    assert f"\r{step}: " in on_a_terminal(desk, *command.split(), "cases.jsonl")


def test_the_commands_on_a_desk_show_how_far_they_have_come(desk):
    assert "Preparing the database: " in on_a_terminal(desk, "import_cases", "cases.jsonl", "--project", "a")
    assert "Writing: 100%" in on_a_terminal(desk, "export_cases", "--project", "a")
    assert "Counting: 100%" in on_a_terminal(desk, "recount")
    assert re.search(r"Backing up: +[1-9]\d+%", on_a_terminal(desk, "backup", "desk.zip"))
    desk.env["VERDICTS_DATA_DIR"] = str(desk.folder / "another")
    assert "Restoring: 100%" in on_a_terminal(desk, "restore", "desk.zip")


def test_results_on_the_same_terminal_are_not_torn_by_the_bar(desk):
    *lines, _ = on_a_terminal(desk, "aggregate", "cases.jsonl", output_too=True).split("\r\n")

    assert [json.loads(line.rpartition("\r")[2])["id"] for line in lines] == [f"c{n}" for n in range(30)]


def test_no_bar_goes_into_a_pipe(desk):
    assert desk.run("aggregate", "cases.jsonl").stderr == ""


def test_the_clock_moves_during_a_step_that_reports_nothing(monkeypatch, capsys):
    monkeypatch.setattr(progress, "is_watched", lambda: True)

    with progress.progress_bar("Fitting"):
        assert wait_for(lambda: set(capsys.readouterr().err.rpartition("| ")[2]) - set("0:"))
