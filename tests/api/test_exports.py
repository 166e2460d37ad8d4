import csv
import io
import json

import openpyxl
import pytest

from aggregation import aggregate
from tests.builders import claim, question, store, url_of
from verdicts.formats import spreadsheets
from verdicts.usecases.exporting import selection
from verdicts.usecases.projects.configuring import set_policy

AWKWARD = [
    "=1+1",
    "+cmd",
    "-2+3",
    "@SUM(A1)",
    "\t=1",
    " =1",
    "<r><t>x</t></r>",
    'École, "été"\n☃',
    "http://a.example/",
]


def export(api, extension, slug="claims", **query):
    response = api.get(f"/api/v1/projects/{slug}/export.{extension}", query)
    assert response.streaming, response.content
    return response.getvalue()


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_json_lines_take_the_lists_filters_and_can_be_aggregated_again(api, claims, monkeypatch):
    monkeypatch.setattr(selection, "_BATCH_CASES", 2)
    store(claims, *(claim(number, text="a\u2028b") for number in range(5)), claim("other", "refutes"))
    lines = [json.loads(line) for line in export(api, "jsonl", verdict="SUPPORTED").decode().splitlines()]
    assert [line["id"] for line in lines] == list("01234")
    assert all(aggregate(line) == line["history"]["results"][-1]["result"] for line in lines)


def test_csv_has_a_row_for_each_case_with_its_decision(api, claims):
    api.post(f"{url_of(store(claims, claim()))}reviews/", {"verdict": "REFUTED", "note": "Wrong year"})
    store(claims, claim("waiting"), decide=False)
    content = export(api, "csv")
    decided, waiting = csv_rows(content)
    assert content.startswith(b"\xef\xbb\xbf")
    shown = [
        decided[name]
        for name in ("final_verdict", "verdict", "confidence", "overruled", "note", "reviewed_by")
    ]
    assert shown == ["REFUTED", "SUPPORTED", "1.0", "true", "Wrong year", "pipeline"]
    assert (waiting["status"], waiting["verdict"], None in waiting) == ("pending", "", False)


def test_text_that_starts_like_a_formula_stays_text_in_csv(api, claims, questions):
    store(claims, *(claim(number, text=text) for number, text in enumerate(AWKWARD)))
    assert [row["text"] for row in csv_rows(export(api, "csv"))] == [
        f"'{text}" for text in AWKWARD[:6]
    ] + AWKWARD[6:]
    store(questions, question("q", -5))
    assert csv_rows(export(api, "csv", "questions"))[0]["verdict"] == "-5"


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers_and_goes_on_to_a_new_sheet(api, claims, monkeypatch):
    monkeypatch.setattr(spreadsheets, "_SHEET_ROWS", 6)
    store(claims, *(claim(number, text=text) for number, text in enumerate([*AWKWARD, "x" * 40_000])))
    book = openpyxl.load_workbook(io.BytesIO(export(api, "xlsx")))
    *rows, long = [row for sheet in book for row in sheet.iter_rows(min_row=2)]
    assert [(row[1].value.rstrip(" "), row[1].data_type, row[5].value) for row in rows] == [
        (text, "s", 1) for text in AWKWARD
    ]
    assert (len(book.worksheets), len(long[1].value), long[1].value[-1]) == (2, 32_767, "…")


def test_claim_review_has_only_what_a_person_signed_off(api, claims):
    assert json.loads(export(api, "claimreview")) == []
    set_policy(project=claims, settings={"ratings": {"Mostly true": "SUPPORTED"}}, by=None)
    signed, doubted = (
        url_of(store(claims, claim(id, text="</script> opened"))) for id in ("signed", "doubted")
    )
    store(claims, claim("machine only"))
    for url in (signed, doubted):
        api.post(f"{url}reviews/", {"rating": "Mostly true", "note": "Private"})
    api.post(f"{doubted}flag/", {"reason": "Look again"})
    content = export(api, "claimreview")
    [item] = json.loads(content)
    assert (item["@type"], item["claimReviewed"]) == ("ClaimReview", "</script> opened")
    assert (item["reviewRating"]["alternateName"], item["url"]) == (
        "Mostly true",
        api.get(signed).json()["page"],
    )
    assert (b"</" in content, b"Private" in content) == (False, False)


@pytest.mark.parametrize("route", ["export.claimreview", "export.pdf", "export.csv?status=done"])
def test_a_bad_format_or_filter_is_refused_before_anything_is_sent(api, videos, route):
    assert api.get(f"/api/v1/projects/videos/{route}").status_code == 400
