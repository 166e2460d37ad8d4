"""Small files of each kind, and ways to save and read them."""

import csv
import io
from pathlib import Path

import xlsxwriter

from aggregation import aggregate
from aggregation.parsing.case import parse_case
from aggregation.parsing.writing import case_to_json
from verdicts.formats.reading import open_cases, parse_read_options

TABLES = {
    "claim": [
        ["id", "claim", "gold", "evidence", "label", "confidence", "published_at"],
        ["007", "The café opened.", "true", 'It did, "in spring".\nSo they say.', "supports", 0.923, "2026-03-04"],
        ["7", "Water is dry.", "", "Müller; it’s wet", "refutes", 0.5, "2026-01-25"],
        ["007", "The café opened.", "true", "None", "neutral", "", ""],
    ],
    "video": [
        ["id", "video", "frame", "time", "label", "score", "indicators", "error"],
        ["v1", "Harbour café", 0, 0.5, "fake", "", "blur; six fingers", ""],
        ["v2", "Street", 1500, 65.5, "", 0.25, "", ""],
        ["v1", "Harbour café", 30, 1.25, "", "", "", "timeout"],
    ],
    "question": [
        ["id", "question", "gold", "candidate", "answer", "score", "tokens", "finish_reason"],
        ["q1", "What is 6 × 7?", "042", "=6*7", "042", -1.5, 1234, "stop"],
        ["q2", "Sodium?", "NA", "It is NA.", "NA", 12.25, 8, ""],
        ["q1", "What is 6 × 7?", "042", "A half", "0,50", 0.5, 20, "length"],
    ],
}  # fmt: skip
TWINS = {
    "claim": [
        {"id": "007", "text": "The café opened.", "gold": "SUPPORTED", "evidence": [
            {"text": 'It did, "in spring".\nSo they say.', "label": "entailment", "confidence": 0.923,
             "published_at": "2026-03-04"},
            {"text": "None", "label": "neutral"},
        ]},
        {"id": "7", "text": "Water is dry.", "evidence": [
            {"text": "Müller; it’s wet", "label": "contradiction", "confidence": 0.5, "published_at": "2026-01-25"},
        ]},
    ],
    "video": [
        {"id": "v1", "text": "Harbour café", "frames": [
            {"index": 0, "time": 0.5, "label": "AI_GENERATED", "indicators": ["blur", "six fingers"]},
            {"index": 30, "time": 1.25, "error": "timeout"},
        ]},
        {"id": "v2", "text": "Street", "frames": [{"index": 1500, "time": 65.5, "score": 0.25}]},
    ],
    "question": [
        {"id": "q1", "text": "What is 6 × 7?", "gold": "042", "candidates": [
            {"text": "=6*7", "answer": "042", "score": -1.5, "tokens": 1234, "finish_reason": "stop"},
            {"text": "A half", "answer": "0,50", "score": 0.5, "tokens": 20, "finish_reason": "length"},
        ]},
        {"id": "q2", "text": "Sodium?", "gold": "NA", "candidates": [
            {"text": "It is NA.", "answer": "NA", "score": 12.25, "tokens": 8},
        ]},
    ],
}  # fmt: skip


def twins(kind):
    return [parse_case(case) for case in TWINS[kind]]


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def as_xlsx(rows=(), *, finish=None, **options):
    """A cell given as (value, number format) is written with that format."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"strings_to_formulas": False, **options}) as book:
        sheet = book.add_worksheet("Cases")
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(number, place, value, book.add_format({"num_format": code}))
        if finish:
            finish(book, sheet)
    return out.getvalue()


def opened(content, *, preview=False, **options):
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    return open_cases(file, parse_read_options(options), preview=preview)


def entries(content, **options):
    with opened(content, **options) as cases:
        return list(cases)


def notes(content, **options):
    with opened(content, **options) as cases:
        list(cases)
        return [*cases.notes, *cases.cautions]


def example(name):
    return (Path(__file__).parents[1] / "examples" / "files" / name).read_text()


def results(content, **options):
    return [aggregate(case_to_json(case)) for case in read(content, **options)]


def read(content, **options):
    found = entries(content, **options)
    assert [str(problem) for entry in found for problem in entry.problems] == []
    return [entry.case for entry in found]


def problems(content, **options):
    return [str(problem) for entry in entries(content, **options) for problem in entry.problems]


def values(field, content, **options):
    return [getattr(judgment, field) for case in read(content, **options) for judgment in case.judgments]
