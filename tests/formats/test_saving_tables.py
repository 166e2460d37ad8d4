import codecs
import csv
import gzip
import io

import pytest

from tests.formats.files import TABLES, as_csv, as_xlsx, opened, read, twins
from verdicts.formats import decoding
from verdicts.formats.reading import ReadOptions, open_cases


def with_decimal_commas(rows):
    return [
        [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows
    ]


def adjacent(rows):
    return [rows[0], rows[1], rows[3], rows[2]]


def named_once(rows, columns):
    header, first, second, other = adjacent(rows)
    return [header, first, ["" if place in columns else cell for place, cell in enumerate(second)], other]


def without_empty_ends(rows):
    return "".join(as_csv([row]).rstrip(",\n") + "\n" for row in rows)


def with_nulls(rows, null):
    header, *body = rows
    numeric = [name in ("confidence", "score", "published_at", "error") for name in header]
    return [
        header,
        *([null if n and c == "" else c for n, c in zip(numeric, row, strict=True)] for row in body),
    ]


WAYS = {
    "plain": as_csv,
    "crlf": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "old mac line ends": lambda rows: as_csv(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": lambda rows: as_csv(rows).rstrip("\n"),
    "bom": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "utf-16 with tabs": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "utf-16 big-endian": lambda rows: codecs.BOM_UTF16_BE + as_csv(rows).encode("utf-16-be"),
    "utf-32": lambda rows: as_csv(rows).encode("utf-32"),
    "windows-1252": lambda rows: as_csv(rows).encode("cp1252"),
    "pipes": lambda rows: as_csv(rows, delimiter="|"),
    "semicolons and decimal commas": lambda rows: as_csv(with_decimal_commas(rows), delimiter=";"),
    "quoted decimal commas": lambda rows: as_csv(with_decimal_commas(rows)),
    "sep line": lambda rows: "sep=;\r\n" + as_csv(rows, delimiter=";"),
    "title": lambda rows: as_csv([["[Draft] Results, March"], [], ["Exported", "2026-03-04"], *rows]),
    "empty rows": lambda rows: as_csv([[], rows[0], [""] * 8, *rows[1:], [], [" "]]),
    "loud headers": lambda rows: as_csv([[f" {name.upper().replace('_', ' ')} " for name in rows[0]], *rows[1:]]),
    "padded cells": lambda rows: as_csv([[f" {cell} " for cell in row] for row in rows]),
    "columns reversed": lambda rows: as_csv([row[::-1] for row in rows]),
    "empty columns": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
    "short rows": without_empty_ends,
    "trailing delimiters": lambda rows: as_csv([rows[0], *([*row, "", ""] for row in rows[1:])]),
    "two files joined": lambda rows: as_csv(rows[:2]) + "\ufeff" + as_csv([rows[0], *rows[2:]]),
    "total row": lambda rows: as_csv([*rows, ["Total"]]),
    "text on first rows only": lambda rows: as_csv(named_once(rows, {1})),
    "id on first rows only": lambda rows: as_csv(named_once(rows, {0, 1})),
    "NA": lambda rows: as_csv(with_nulls(rows, "NA")),
    "null": lambda rows: as_csv(with_nulls(rows, "null")),
    "gzip": lambda rows: gzip.compress(as_csv(rows).encode()),
    "xlsx": as_xlsx,
    "xlsx with inline strings": lambda rows: as_xlsx(rows, constant_memory=True),
    "xlsx with a title and a margin": lambda rows: as_xlsx([["Results"], [], *(["", *row] for row in rows)]),
    "xlsx gzipped": lambda rows: gzip.compress(as_xlsx(rows)),
}  # fmt: skip


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_a_table_gives_the_cases_of_its_json_twin(kind, way):
    assert read(WAYS[way](TABLES[kind])) == twins(kind)


@pytest.mark.parametrize("way", ["plain", "gzip", "xlsx"])
def test_a_pipe_is_read_like_a_file_and_left_open(way):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    content = WAYS[way](TABLES["video"])
    pipe = Pipe(content if isinstance(content, bytes) else content.encode())
    with open_cases(pipe, ReadOptions()) as cases:
        assert [entry.case for entry in cases] == twins("video")
    assert not pipe.closed


def test_a_file_tells_what_was_understood_and_how_far_it_is_read():
    content = "Détections\nCase ID;Verdict;Camera\nv1;fake;A\nv2;real;B\n".encode("cp1252")
    with opened(content) as cases:
        assert cases.format == "CSV (semicolons, Windows-1252)"
        assert [(column.header, column.field, column.samples) for column in cases.columns] == [
            ("Case ID", "id", ["v1", "v2"]),
            ("Verdict", "label", ["fake", "real"]),
            ("Camera", None, ["A", "B"]),
        ]
        assert cases.notes[0] == "1 title row was skipped."
        assert "Kept as each judgment's metadata: 'Camera'." in cases.notes
        assert [(entry.line, cases.progress) for entry in cases] == [(3, 0.5), (4, 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("padding", range(56, 66))
def test_an_accent_far_into_a_file_is_read_wherever_it_falls(encoding, padding, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK", 48)
    text = f"{'a' * padding} Müller’s café"
    assert read(f"id,claim,label\na,{text},supports\n".encode(encoding))[0].text == text


@pytest.mark.parametrize("text", ["the bridge→→the bridge→→" * 9, "__éé_é_", "charset=windows-1252 é"])
def test_utf_8_is_read_as_that_however_odd_its_text(text):
    assert read(f"id,claim,label\na,{text},supports\n")[0].text == text


def test_a_byte_order_mark_counts_for_more_than_the_encoding_option():
    assert read(as_csv(TABLES["claim"]).encode("utf-8-sig"), encoding="cp1251") == twins("claim")
