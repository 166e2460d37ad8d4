import gzip
import io
import json
import random
import zipfile

import pytest

from aggregation.errors import InvalidInput
from tests.formats.files import TABLES, TWINS, as_csv, as_xlsx, entries, notes, opened, problems, read
from verdicts.formats import unpacking

LINES = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in TWINS["claim"])
SHEET = "xl/worksheets/sheet1.xml"


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def parts_of(book):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


BOOK = parts_of(as_xlsx(TABLES["claim"]))
FOREIGN = {
    r"\.xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    r"\.ods": zipped({"mimetype": "", "content.xml": ""}),
    "a zip archive; unpack": zipped({"cases.csv": "id,label"}),
    "PDF": b"%PDF-1.7",
    "Parquet": b"PAR1\x15\x04",
    "HTML": b"<html><table>",
    "not text": bytes(range(256)) * 4,
    "empty": b"",
    "holds no cases": b"id,evidence_text,label\n",
    "neither JSON nor a table": b"Dear all\nhello",
    "cut short": gzip.compress(LINES.encode())[:-9],
    "is damaged": zipped(BOOK | {SHEET: b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
}


@pytest.mark.parametrize("words", FOREIGN)
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(words):
    with pytest.raises(InvalidInput, match=words):
        read(FOREIGN[words])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Мост открыт", "cp1251"), ("Most został otwarty", "cp1250"), ("The café", "cp850")],
)
def test_a_guessed_encoding_is_told_and_the_option_overrides_it(text, encoding):
    content = f"id,claim,label\na,A,supports\nb,{text},supports\n".encode(encoding)
    assert notes(content) == [
        "The file was read as Windows-1252. If letters look wrong, use the encoding option."
    ]
    assert (read(content, encoding=encoding)[1].text, notes(content, encoding=encoding)) == (text, [])


def test_utf_16_with_no_byte_order_mark_must_be_named():
    content = as_csv(TABLES["claim"]).encode("utf-16-le")
    with pytest.raises(InvalidInput, match="encoding option"):
        read(content)
    assert read(content, encoding="utf-16-le") == read(as_csv(TABLES["claim"]))


def test_invalid_bytes_name_their_line():
    with pytest.raises(InvalidInput, match="line 3: holds bytes that are not UTF-8"):
        read("id,claim,label\na,é,true\n".encode() + b"b,\x81,true\n")
    [problem] = problems(LINES.encode() + b'{"text": "\xe9"}\n' + LINES.encode())
    assert problem.startswith("line 3: holds bytes that are not UTF-8")


@pytest.mark.parametrize(
    "pack",
    [bytes, gzip.compress, lambda content: zipped(BOOK | {SHEET: content})],
    ids=["plain", "gzip", "xlsx"],
)
def test_the_size_limit_holds_once_unpacked(pack, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InvalidInput, match=r"too large.*the limit is 1 GiB"):
        read(pack(b" " * 2**21))


@pytest.mark.parametrize(
    ("start", "piece", "count", "words"),
    [
        ('{"text": "', "a", 66 * 2**20, "line 1: one case is too long: the limit is 64 MiB"),
        ('[{"text": "', "a", 66 * 2**20, "line 1: one case is too long: the limit is 64 MiB"),
        ("id,label\n", "a", 5 * 2**20, "line 2: a row is too long: the limit is 4 MiB"),
        ("id,label\n", "a,fake\n", 100_002, "line 2: .* the limit is 100,000"),
    ],
)
def test_an_endless_line_or_case_names_its_limit(start, piece, count, words):
    with pytest.raises(InvalidInput, match=words):
        read(start + piece * count)


@pytest.mark.parametrize(
    ("name", "mark", "words"),
    [
        (SHEET, b"<v>", "a row or a text that is too long: the limit is 4 MiB"),
        ("xl/sharedStrings.xml", b"<t>", "a row or a text that is too long: the limit is 4 MiB"),
        ("xl/styles.xml", b"</fonts>", "too large: the limit is 8 MiB"),
    ],
)
def test_an_endless_part_of_a_workbook_names_its_limit(name, mark, words):
    with pytest.raises(InvalidInput, match=words):
        read(zipped(BOOK | {name: BOOK[name].replace(mark, mark + b" " * 9 * 2**20, 1)}))


def test_a_sheet_is_read_whole_whatever_size_it_declares():
    assert b'ref="A1:G4"' in BOOK[SHEET]
    assert read(zipped(BOOK | {SHEET: BOOK[SHEET].replace(b"A1:G4", b"A1:B2")})) == read(zipped(BOOK))


def test_one_long_text_in_many_cells_names_the_limit_of_a_row():
    with pytest.raises(InvalidInput, match="line 2: a row is too long"):
        read(as_xlsx([["id", "label"], ["a" * 30_000] * 150]))


def test_a_row_that_is_out_of_place_is_not_passed_over():
    moved = zipped(BOOK | {SHEET: BOOK[SHEET].replace(b'<row r="2"', b'<row r="9"')})
    assert sum(len(case.judgments) for case in read(moved)) == len(TABLES["claim"]) - 1


@pytest.mark.parametrize("content", [as_csv(TABLES["claim"]), LINES, json.dumps(TWINS["claim"])])
def test_a_preview_of_a_small_file_is_all_of_it(content):
    assert read(content, preview=True) == read(content)


@pytest.mark.parametrize("shape", ["csv", "lines", "list"])
def test_a_preview_reads_only_the_start_and_finds_no_fault_with_the_cut(shape, monkeypatch):
    cases = [{"id": f"c{n}", "text": "é\né", "evidence": [{"label": "true"}]} for n in range(50)]
    content = {
        "csv": as_csv([["id", "claim", "label"], *([case["id"], case["text"], "true"] for case in cases)]),
        "lines": "\n".join(map(json.dumps, cases)),
        "list": json.dumps(cases),
    }[shape]
    whole = read(content)
    for size in range(300, 330):
        monkeypatch.setattr(unpacking, "PREVIEW_BYTES", size)
        start = read(content, preview=True)
        assert 0 < len(start) < 50
        assert start == whole[: len(start)]


PIECES = [
    *(
        b'"',
        b",",
        b";",
        b"\t",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"\xc3",
        b"{",
        b"[",
        b"]",
        b"%",
        b":",
        b"-",
        b"<",
    ),
    *(b"1e999", b"9" * 5000, b"NaN", b"\\ud800", b"31/02/2026", b"1,234", b"\xef\xbb\xbf", "²٣".encode()),
]


def mutated(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        piece = chance.choice([b"", chance.choice(PIECES), chance.randbytes(1), content[at // 2 :][:12]])
        content = content[:at] + piece + content[at + chance.choice([0, 0, 1, 6]) :]
    return content


def test_damaged_files_raise_nothing_but_invalid_input():
    chance = random.Random(4)
    texts = [LINES, json.dumps(TWINS["video"], indent=1), *map(as_csv, TABLES.values())]
    seeds = [*map(str.encode, texts), texts[2].encode("utf-16"), gzip.compress(LINES.encode(), mtime=0)]
    files = [mutated(chance.choice([*seeds, zipped(BOOK)]), chance) for _ in range(1200)]
    names = chance.choices([SHEET, SHEET, *(name for name in BOOK if "docProps" not in name)], k=200)
    files += [zipped(BOOK | {name: mutated(BOOK[name], chance)}) for name in names]
    outcomes = set()
    for content in files:
        try:
            with opened(content) as cases:
                rejects = cases.rejects(io.BytesIO())
                for entry in cases:
                    outcomes.add("bad case" if entry.problems else "case")
                    rejects.add(entry, entry.problems)
        except InvalidInput:
            outcomes.add("refused")
    assert outcomes == {"case", "bad case", "refused"}


def test_the_history_of_an_exported_line_is_handed_on():
    [entry] = entries(json.dumps(TWINS["video"][0] | {"history": {"version": 1}}))
    assert entry.history == {"version": 1}
