import json

import pytest
from django.core.management import CommandError, call_command

from aggregation import aggregate
from tests.builders import claim, question, video
from verdicts.formats import json_records

CASES = [claim(text="Line\u2028separator é"), video(), question()]
LINES = "\n".join(json.dumps(case, ensure_ascii=False) for case in CASES)


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "cases"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("aggregate", str(path), *options)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        f"\n{LINES}\n\n".replace("\n", "\r\n"),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(CASES),
        json.dumps(CASES, indent=2),
        "\n".join(json.dumps(case, indent=2) for case in CASES),
    ],
    ids=["lines", "crlf", "bom", "utf-16", "list", "indented list", "indented objects"],
)
@pytest.mark.parametrize("chunk", [7, 2**20])
def test_every_layout_gives_one_result_a_line_in_order(run, content, chunk, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", chunk)
    assert run(content) == [aggregate(case) for case in CASES]


def test_a_strategy_overrides_the_policy_file(run, tmp_path):
    policy = tmp_path / "policy.json"
    policy.write_text('{"strategy": "strict_consensus", "min_judgments": 3}')
    [result] = run(json.dumps(claim()), "--policy", str(policy), "--strategy", "majority_vote")
    assert (result["strategy"], result["flags"]) == ("majority_vote", ["thin_evidence"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"{LINES}\n{json.dumps(claim('bad', 'maybe'))}", "line 4, case 'bad', evidence[0].label"),
        (f'{{"id": \n{LINES}', "line 1: not valid JSON"),
        (f"[\n{json.dumps(claim())},\n\n7]", "line 4: a case should be an object"),
    ],
)
def test_bad_input_names_its_line(run, capsys, content, words):
    with pytest.raises(CommandError, match="could not be aggregated"):
        run(content)
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(("end", "line"), [(",\n{\n oops}]", 4), ("", 2)])
def test_a_broken_list_stops_at_its_line(run, end, line):
    with pytest.raises(CommandError, match=f"line {line}: not valid JSON"):
        run(f"[\n{json.dumps(claim())}{end}")


def test_flags_settle_what_a_table_leaves_open(run):
    table = "nr,label,confidence\nv,fake,92\n"
    with pytest.raises(CommandError, match=r"line 2, confidence: .* scale option"):
        run(table, "--columns", "nr=id")
    twin = {"id": "v", "frames": [{"label": "fake", "confidence": 0.92}]}
    assert run(table, "--columns", "nr=id", "--scale", "100") == [aggregate(twin)]


def test_a_strategy_that_a_kind_lacks_names_the_line_and_the_choices(run, capsys):
    with pytest.raises(CommandError, match="2 of 3 cases"):
        run(LINES, "--strategy", "best_of_n")
    assert (
        "line 2, strategy: 'best_of_n' is not a strategy for videos; choose from" in capsys.readouterr().err
    )


def test_the_process_reads_standard_input_and_writes_no_file(desk):
    done = desk.run("aggregate", "-", stdin=LINES)
    assert (done.returncode, len(done.stdout.splitlines()), done.stderr) == (0, 3, "")
    assert list(desk.folder.iterdir()) == []


def test_a_missing_file_exits_without_a_traceback(desk):
    done = desk.run("aggregate", "absent.jsonl")
    assert (done.returncode, done.stderr) == (
        1,
        "CommandError: cannot read absent.jsonl: No such file or directory\n",
    )
