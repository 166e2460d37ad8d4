"""Files that need a word from the user: their kind, their logits, their numbered labels, or another shape."""

import pytest

from aggregation import InvalidInput
from tests.formats.files import example, notes, problems, read, results, values


def test_the_kind_is_never_ignored_in_a_table():
    table = example("kind-option-ignored.csv")
    with pytest.raises(InvalidInput, match="look like a table of questions, and it is to be read as claims"):
        read(table, kind="claim")
    found = results(table, kind="claim", columns="answer=claim", label_numbers="0=supports,1=refutes")
    assert [(each["kind"], each["verdict"], each["correct"]) for each in found] == [
        ("claim", "REFUTED", True),
        ("claim", "SUPPORTED", True),
    ]


def test_rewards_are_not_read_as_a_videos_scores():
    with pytest.raises(InvalidInput, match="table of questions"):
        read("id,question,answer,score\nq,Why?,42,0.9", kind="video")


def test_the_kind_is_never_ignored_in_json():
    [problem] = problems('{"candidates": [{"answer": "42"}]}', kind="claim")
    assert "makes this a question, and the kind option says claim" in problem


@pytest.mark.parametrize("table", [example("logit-scores.csv"), "video,score,logit\na,0.5,"])
def test_logits_are_named_as_such(table):
    with pytest.raises(InvalidInput, match=r"logit.*set the scale option to logit"):
        read(table, columns=["score=metadata", "logit=score"] if "logit" in table else [])


@pytest.mark.parametrize(
    "content", [example("logit-scores.csv"), '{"frames": [{"score": -9.4}, {"score": 0.95}, {"score": 1.3}]}']
)
def test_logits_become_probabilities(content):
    assert values("score", content, scale="logit") == pytest.approx([0.000083, 0.721115, 0.785835], abs=1e-6)


@pytest.mark.parametrize(
    "content",
    [
        "id,entailment,neutral,contradiction\nc,2,0,-1",
        '{"evidence": [{"scores": {"entailment": 2, "neutral": 0, "contradiction": -1}}]}',
    ],
)
def test_the_logits_of_rival_labels_become_probabilities_together(content):
    assert values("confidence", content, scale="logit") == pytest.approx([0.843795], abs=1e-6)


def test_a_missing_logit_is_a_bad_row_and_so_is_a_mark_of_failure():
    assert "needs each" in problems("id,entailment,contradiction\nc,2,", scale="logit")[0]
    assert len(problems("id,score\na,-1\nb,-1\nc,0.5")) == 2


@pytest.mark.parametrize("content", [example("label-01.csv"), '{"frames": [{"label": 0}, {"label": 1.0}]}'])
def test_numbers_are_labels_only_once_it_is_said_which_is_which(content):
    assert "the label-numbers option" in problems(content)[0]
    assert values("label", content, label_numbers="0=real,1=fake") == ["AUTHENTIC", "AI_GENERATED"]
    assert values("label", content, label_numbers="0=fake, 1=real") == ["AI_GENERATED", "AUTHENTIC"]


def test_a_total_of_numbered_labels_is_no_case():
    assert len(read(example("label-01.csv") + "Total,1,1", label_numbers="0=real,1=fake")) == 1


@pytest.mark.parametrize("numbers", ["real,fake", "0=real,0.0=fake", "0=columns"])
def test_bad_label_numbers_are_refused(numbers):
    with pytest.raises(InvalidInput, match=r"^label_numbers"):
        read(example("label-01.csv"), label_numbers=numbers)


def test_a_zero_shot_pipelines_output_is_a_passages_scores():
    [result] = results(example("zero-shot.jsonl"))
    assert (result["verdict"], values("confidence", example("zero-shot.jsonl"))) == ("REFUTED", [0.9])


def test_claims_in_the_shape_of_climate_fever_are_read():
    content = example("climate-fever-style.jsonl")
    [case] = read(content)
    assert (case.id, case.text, case.gold) == ("1", "The mill closed.", "REFUTED")
    assert [(each.label, each.text, each.source) for each in case.judgments] == [
        ("contradiction", "The mill is open.", "Mill")
    ]
    assert read(content.replace('"claim_label":"REFUTES"', '"claim_label":"DISPUTED"'))[0].gold is None


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (
            "column-per-model.csv",
            "--judgment-columns big_answer,mid_answer,small_answer ",
        ),
        ("promptfoo-wide.csv", "promptfoo's table.*a row of its own"),
        ("ragas-rows.csv", "Ragas.*'user_input=question'.*'reference=gold'"),
        ("key-per-model.jsonl", "--judgment-columns plain,stepwise "),
    ],
)
def test_a_shape_that_is_not_read_is_named_with_what_to_do(name, words):
    with pytest.raises(InvalidInput, match=words):
        read(example(name))


def test_the_advice_for_ragas_works():
    [result] = results(example("ragas-rows.csv"), columns=["user_input=question", "reference=gold"])
    assert result["counted"] == 1


def test_spellings_of_one_source_are_noted():
    assert "'Det' and 'det' differ only" in notes("id,source,score\nv,det,0.9\nw,Det,0.9")[-1]
