"""A video's score is the chance of being generated, and the chance of being real is never taken for it in silence."""

import pytest

from tests.formats.files import notes, opened, read, results, values
from tests.formats.test_rejects import rejected
from verdicts.formats.reading import UnplacedColumns

TABLE = "video,frame,{}\na,0,0.97\na,1,0.98"


@pytest.mark.parametrize(
    ("header", "options"),
    [("prob_real", {}), ("Real score", {}), ("score", {"columns": "score=real_score"})],
)
def test_the_chance_of_being_real_is_turned_round(header, options):
    table = TABLE.format(header)
    assert values("score", table, **options) == [0.03, 0.02]
    assert results(table, **options)[0]["verdict"] == "AUTHENTIC"
    assert f"The column '{header}' was read as the chance that the frame is real." in notes(table, **options)


@pytest.mark.parametrize(
    ("header", "count"),
    [("prob_real", 1), ("xception_authentic", 1), ("not_ai", 1), ("inauthentic", 0), ("m", 0)],
)
def test_a_score_whose_name_says_real_gets_a_caution(header, count):
    with opened(TABLE.format(header), columns=f"{header}=score") as cases:
        list(cases)
    assert f"The column '{header}' was read as the chance that the frame is generated." in cases.notes
    assert sum(f"'{header}=real_score'" in caution for caution in cases.cautions) == count


@pytest.mark.parametrize("header", ["xception", "prob"])
def test_asking_for_a_score_says_what_one_is(header):
    with pytest.raises(UnplacedColumns, match="A score is the chance that the frame is generated"):
        read(TABLE.format(header))


def test_beside_the_chance_of_being_generated_it_is_not_needed():
    assert values("score", "video,prob_real,prob_fake\na,0.7,0.2") == [0.2]


def test_the_direction_of_a_column_that_only_mentions_real_is_not_guessed():
    with pytest.raises(UnplacedColumns, match="no column is the label or the score"):
        read("video,label,RealForensics\na,fake,0.9", columns="label=gold")


def test_rejects_keep_the_direction_and_the_scale():
    table = "id,time,score\na,0,80\na,1,70\nb,oops,97"
    mended = rejected(table, columns="score=real_score")[1].replace("oops", "0")
    assert values("score", mended) == [0.03]
