import pytest

from aggregation.errors import InvalidInput
from tests.formats.files import as_csv, problems, values

BESIDE = {
    "confidence": ("label", "supports"),
    "published_at": ("label", "supports"),
    "time": ("label", "fake"),
    "indicators": ("label", "fake"),
    "score": ("answer", "4"),
    "tokens": ("answer", "4"),
}


def column(field, cells, delimiter=","):
    name, value = BESIDE[field]
    return as_csv([["id", name, field], *(["a", value, cell] for cell in cells)], delimiter=delimiter)


@pytest.mark.parametrize(
    ("field", "cells", "options", "expected"),
    [
        ("confidence", ["92.3%", "7 %", "0.5", ".25", "1,000"], {}, [0.923, 0.07, 0.5, 0.25, 1]),
        ("confidence", ["92", "1", "55.5"], {}, [0.92, 0.01, 0.555]),
        ("confidence", ["92", "0.5"], {"scale": "100"}, [0.92, 0.005]),
        ("score", ["92", "−3", "1.234"], {}, [92, -3, 1.234]),
        ("score", ["1,234", "0,5"], {}, [1.234, 0.5]),
        ("score", ["1,234", "2,000.5"], {}, [1234, 2000.5]),
        ("score", ["1,234"], {"decimal": "comma"}, [1.234]),
        ("score", ["1,234"], {"decimal": "point"}, [1234]),
        ("tokens", ["1,234", "2,000", "1 500", "7"], {}, [1234, 2000, 1500, 7]),
        ("tokens", ["70.000", "8.0"], {}, [70, 8]),
        ("time", ["00:01:05.5", "1:05", "01:00:00,25", "12s", "3"], {}, [65.5, 65, 3600.25, 12, 3]),
        ("indicators", ["a; b, c", '["a"]', "['a', 'b']"], {}, [("a", "b, c"), ("a",), ("a", "b")]),
    ],
)
def test_a_column_is_read_by_all_of_its_values(field, cells, options, expected):
    assert values(field, column(field, cells), **options) == expected


@pytest.mark.parametrize(
    ("cells", "options", "first"),
    [
        (["03/04/2026", *["01/01/2026"] * 500, "25/04/2026"], {}, "2026-04-03T00:00"),
        (["03/04/2026 2:30 PM", "04/25/2026"], {}, "2026-03-04T14:30"),
        (["3.4.26"], {"date_order": "dmy"}, "2026-04-03T00:00"),
        (["04/04/2026"], {}, "2026-04-04T00:00"),
        (["2026/03/04"], {}, "2026-03-04T00:00"),
        (["March 4th, 2026"], {}, "2026-03-04T00:00"),
        (["4 Mar 2026 10:00 GMT+3"], {}, "2026-03-04T07:00"),
        (["1772582400"], {}, "2026-03-04T00:00"),
    ],
)
def test_dates_are_read_in_one_order(cells, options, first):
    assert values("published_at", column("published_at", cells), **options)[0].isoformat().startswith(first)


@pytest.mark.parametrize(
    ("field", "cells", "delimiter", "option"),
    [
        ("confidence", ["92"], ",", "scale"),
        ("confidence", ["92", "85", "0.9"], ",", "scale"),
        ("confidence", ["4", "5", "3"], ",", "scale"),
        ("score", ["1,234", "7"], ",", "decimal"),
        ("score", ["1.234", "7"], ";", "decimal"),
        ("published_at", ["03/04/2026", "2026-01-25"], ",", "date-order"),
        ("published_at", ["25/04/2026", "04/25/2026"], ",", "date-order"),
    ],
)
def test_an_ambiguous_column_stops_with_its_line_its_name_and_the_option(field, cells, delimiter, option):
    with pytest.raises(InvalidInput, match=f"line 2, {field}: '{cells[0]}' .* the {option} option"):
        values(field, column(field, cells, delimiter))


@pytest.mark.parametrize(
    ("field", "cells"),
    [
        ("confidence", ["0.5", "0.9", "92"]),
        ("confidence", ["0.5", "0.9", "high"]),
        ("tokens", ["1", "2", "2.5"]),
        ("time", ["1", "2", "00:61:00"]),
        *(("published_at", ["", "", cell]) for cell in ("March 2026", "46085", "2026-03-04 10:00 CST")),
    ],
)
def test_one_bad_cell_is_a_problem_of_its_own_line(field, cells):
    [problem] = problems(column(field, cells))
    assert problem.startswith(f"line 4, case 'a', {field}: should be")


def test_the_scale_option_spares_a_column_of_fractions_beside_the_percentages():
    table = "id,label,confidence,score\nv,fake,92,0.9\n"
    assert (values("confidence", table, scale=100), values("score", table, scale=100)) == ([0.92], [0.9])


def test_nli_scores_share_a_scale_and_cannot_leave_out_what_could_be_the_highest():
    table = "id,entailment,neutral,contradiction\nc,98.9,1,0.1\n"
    assert values("scores", table, scale=100) == [
        {"entailment": 0.989, "neutral": 0.01, "contradiction": 0.001}
    ]
    assert "could be the highest" in problems("id,entailment\nc,0.1\n")[0]
