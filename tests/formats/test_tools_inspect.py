import gzip
import io
import json
import struct
import tracemalloc
import zipfile

import pytest

from aggregation import aggregate
from aggregation.errors import InvalidInput
from aggregation.parsing.writing import case_to_json
from tests.formats.files import opened
from tests.formats.tool_files import SAMPLES, cases, entries, notes, problems, rows, votes
from verdicts.formats import json_records, unpacking
from verdicts.formats.tools import inspect_archive

EVAL, JSON = "inspect-epochs.eval", "inspect-epochs.json"
PACKED = (SAMPLES / EVAL).read_bytes()


@pytest.fixture
def log():
    return rows(JSON)[0]


def as_eval(log, header="header.json"):
    """With Deflate, as older releases of Inspect pack it."""
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(header, json.dumps({name: log[name] for name in log.keys() - {"samples"}}))
        for sample in log["samples"]:
            archive.writestr(f"samples/{sample['id']}_epoch_{sample['epoch']}.json", json.dumps(sample))
    return out.getvalue()


def by_id(source, **options):
    return {case.id: case for case in cases(source, **options)}


def declaring(size):
    """The sample log, with a false size for one sample in its directory."""
    entry = PACKED.rindex(b"samples/sum_epoch_1.json") - 46
    return PACKED[: entry + 24] + struct.pack("<I", size) + PACKED[entry + 28 :]


def test_epochs_are_candidates():
    read = by_id(EVAL, kind="question")
    result = aggregate(case_to_json(read["sum"]))
    assert (read["sum"].text, result["verdict"], result["correct"]) == ("What is 6 times 7?", "42", True)
    assert [each.key for each in read["sum"].judgments] == [f"mockllm/small/epoch-{n}" for n in (1, 2, 3)]
    assert [each.finish_reason for each in read["planet"].judgments] == ["stop", "stop", "max_tokens"]
    assert read["planet"].text.startswith("Which planet")
    assert (read["metal"].gold, read["metal"].metadata["targets"]) == (None, ["mercury", "Hg"])
    failed = read["metal"].judgments[1]
    assert (failed.text, failed.metadata) == ("", {"error": "RuntimeError('the server is overloaded')"})


def test_a_question_shows_its_choices():
    [case] = cases("inspect-choices.eval", kind="question")
    assert (case.text.split("\n\n")[1:], case.gold) == (["A) Mars", "B) Jupiter", "C) Venus"], "B")


def test_scorers_vote_on_each_output():
    read = {(case.metadata["sample_id"], case.metadata["epoch"]): case for case in cases(EVAL, kind="item")}
    assert len(read) == 8
    assert read["sum", 3].fields == {"output": "ANSWER: 48", "target": "42"}
    assert votes(read["sum", 3]) == [(name, "incorrect") for name in ("match", "includes", "model_graded_qa")]
    assert read["planet", 3].judgments[2].error.startswith("Grade not found")
    assert "no output, which were passed over: 1" in notes(EVAL, kind="item")


@pytest.mark.parametrize("kind", ["question", "item"])
def test_every_form_of_a_log_gives_the_same_cases(log, kind, monkeypatch):
    expected = by_id(EVAL, kind=kind)
    sorted_keys = by_id(json.dumps(log, sort_keys=True).encode(), kind=kind)
    assert {name: set(map(repr, case.judgments)) for name, case in sorted_keys.items()} == {
        name: set(map(repr, case.judgments)) for name, case in expected.items()
    }
    # Every name and number then lies across the end of a chunk somewhere.
    monkeypatch.setattr(json_records, "_CHUNK", 3)
    for form in (JSON, [log], as_eval(log), gzip.compress(PACKED), json.dumps(log).encode("utf-16")):
        assert by_id(form, kind=kind) == expected


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (EVAL, {}, "two ways. Set the kind option to question .* or to item"),
        (JSON, {"kind": "claim"}, "questions or items and not as claims"),
        ("inspect-no-samples.eval", {"kind": "item"}, "without --no-log-samples"),
        ("inspect-scales.eval", {"kind": "item"}, "'match' in grades.*'f1' in fractions.*'style/brief'"),
        (EVAL, {"kind": "item", "votes_from": "exact"}, "no scorer 'exact', only 'match'"),
        (PACKED[:5000], {"kind": "item"}, "the Inspect log is damaged or cut short"),
        ((SAMPLES / JSON).read_bytes()[:9000], {"kind": "item"}, r"line \d+: not valid JSON"),
        (declaring(2**31), {"kind": "item"}, "too large once unpacked"),
        (rows(JSON)[0]["samples"], {}, "Use the whole log"),
    ],
    ids=range(9),
)
def test_a_log_that_cannot_be_read_says_why(source, options, words):
    with pytest.raises(InvalidInput, match=words):
        entries(source, **options)


def test_the_scorers_that_vote_can_be_chosen():
    first, *_ = cases("inspect-scales.eval", kind="item", votes_from="match, style/brief")
    assert votes(first) == [("match", "correct"), ("style/brief", "true")]


def test_letters_stay_where_they_are_not_inspects_grades(log):
    assert votes(cases(JSON, kind="item", labels="C,I")[0])[0] == ("match", "C")
    log["samples"][-1]["scores"]["match"]["value"] = "B"
    assert votes(cases([log], kind="item", votes_from="match")[0]) == [("match", "C")]


def test_a_scorer_that_crashed_is_an_error_vote(log):
    del log["samples"][0]["scores"]["includes"]
    log["samples"][0]["error"] = {"message": "KeyError"}
    assert ("includes", "KeyError") in votes(cases([log], kind="item")[0])


def test_another_output_is_another_item(log):
    before = by_id([log], kind="item").keys()
    log["samples"][0]["output"]["choices"][0]["message"]["content"] = "ANSWER: lead"
    assert len(by_id([log], kind="item").keys() - before) == 1
    log["eval"]["model"] = "mockllm/large"
    assert before.isdisjoint(by_id([log], kind="item"))


def test_reasoning_is_no_part_of_an_answer_and_attachments_are_resolved(log):
    content = [
        {"type": "reasoning", "reasoning": "ANSWER: lead"},
        {"type": "text", "text": "attachment://a1"},
    ]
    log["samples"][0]["output"]["choices"][0]["message"]["content"] = content
    log["samples"][0]["attachments"] = {"a1": "ANSWER: Hg"}
    assert cases([log], kind="question")[0].judgments[0].text == "ANSWER: Hg"


def test_bad_samples_are_named_and_the_rest_read(log):
    log["samples"][0]["input"] = "Which metal is the heaviest?"
    log["samples"][1]["scores"] = "none"
    found = " ".join(problems([log], kind="question"))
    assert "comes again with another input" in found
    assert "scores" in found
    assert {entry.case.id for entry in entries([log], kind="question") if entry.case} == {"planet", "sum"}


def test_an_unfinished_run_and_invalid_samples_are_noted(log):
    del log["status"]
    log["samples"][0]["invalidation"] = {"author": "lead"}
    unfinished = as_eval(log, "_journal/start.json")
    assert len(cases(unfinished, kind="item")) == 7
    assert all(words in notes(unfinished, kind="item") for words in ("status is 'started'", "invalidated"))


@pytest.mark.parametrize(("size", "words"), [(100, "is damaged"), (2**27, "the limit is 64 MiB")])
def test_a_member_is_held_to_its_declared_size(size, words):
    [problem] = problems(declaring(size), kind="item")
    assert "sum_epoch_1.json" in problem
    assert words in problem


def test_a_long_log_is_read_a_sample_at_a_time(log, monkeypatch):
    monkeypatch.setattr(json_records, "MAX_CASE_LENGTH", 2**21)
    log["samples"] = [log["samples"][0] | {"id": n, "events": "x" * 200_000} for n in range(100)]
    log["reductions"] = ["y" * 200_000] * 20
    content = json.dumps(log).encode()
    tracemalloc.start()
    try:
        assert len(cases(content, kind="question")) == 100
        assert tracemalloc.get_traced_memory()[1] < len(content) / 2
    finally:
        tracemalloc.stop()


def test_a_preview_reads_the_start(monkeypatch):
    monkeypatch.setattr(inspect_archive, "PREVIEW_BYTES", 100)
    with opened(PACKED, preview=True, kind="question") as file:
        assert (file.partial, [len(entry.case.judgments) for entry in file]) == (True, [3])
    monkeypatch.setattr(unpacking, "PREVIEW_BYTES", 15_000)
    with opened((SAMPLES / JSON).read_bytes(), preview=True, kind="item") as file:
        assert file.partial
        assert 0 < len([entry.case.id for entry in file]) < 8
