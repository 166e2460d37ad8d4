"""Coverage-guided fuzzing of the answer extractor and the file readers. Anything but InvalidInput is a finding.

    pip install atheris
    python -m benchmarks.fuzz answers|files CORPUS_FOLDER -max_total_time=600

Put a few completions or small files in the folder to start from. Keep each finding as a small test.
"""

import sys
from contextlib import suppress
from io import BytesIO

import atheris

with atheris.instrument_imports(include=["aggregation", "verdicts"]):
    from aggregation import InvalidInput, aggregate
    from verdicts.formats.reading import open_cases, parse_read_options

_ANSWER_TYPES = ("auto", "number", "choice", "math", "text")


def answers(data: bytes) -> None:
    candidates = [{"text": text} for text in data.decode(errors="replace").split("\x1e")[:3]]
    for answer_type in _ANSWER_TYPES:
        aggregate({"id": "q", "answer_type": answer_type, "gold": "1/2", "candidates": candidates})


def files(data: bytes) -> None:
    options = parse_read_options({"decimal": ("", "comma")[len(data) % 2]}, to_be_judged=len(data) % 3 == 0)
    with suppress(InvalidInput), open_cases(BytesIO(data), options) as cases:
        rejects = cases.rejects(BytesIO())
        for entry in cases:
            if entry.problems:
                rejects.add(entry, entry.problems)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], {"answers": answers, "files": files}[sys.argv[1]])
    atheris.Fuzz()
