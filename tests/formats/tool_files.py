import io
import json
from pathlib import Path

from verdicts.formats.reading import open_cases, parse_read_options

SAMPLES = Path(__file__).parent / "samples"


def rows(name):
    text = (SAMPLES / name).read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else [json.loads(text)]


def as_file(source):
    """A sample by its name, bytes as they are, or records as JSON Lines."""
    if isinstance(source, str):
        source = (SAMPLES / source).read_bytes()
    if isinstance(source, list):
        source = "".join(json.dumps(record) + "\n" for record in source).encode()
    return io.BytesIO(source)


def entries(source, prompts=None, **options):
    with open_cases(
        as_file(source), parse_read_options(options), prompts=prompts and as_file(prompts)
    ) as file:
        return list(file)


def cases(source, prompts=None, **options):
    read = entries(source, prompts, **options)
    assert [problem for entry in read for problem in entry.problems] == []
    return [entry.case for entry in read]


def notes(source, **options):
    with open_cases(as_file(source), parse_read_options(options)) as file:
        list(file)
        return " ".join(file.notes)


def votes(case):
    return [(vote.source, vote.error or vote.label) for vote in case.judgments]


def problems(source, prompts=None, **options):
    return [str(problem) for entry in entries(source, prompts, **options) for problem in entry.problems]
