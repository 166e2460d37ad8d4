"""The truth is never counted as a model's vote, and no label passes over its scores without a word."""

import io

import pytest

from aggregation import InvalidInput
from tests.formats.files import example, notes, read, results, values
from verdicts.formats.reading import UnplacedColumns, open_cases, parse_read_options

QUESTION = "Is it the truth, or what a model said"


@pytest.mark.parametrize(
    "table",
    [
        example("answer-is-gold-prediction.csv"),
        example("truth-in-label.csv"),
        example("own-headers-with-a-typo.csv"),
        "question,answer,Model Answer\nq,42,48",
        "question,answer,gpt4_answer\nq,42,48",
        "question,answer,model_output\nq,42,It is 48",
        "question,answer,completion\nq,42,42 and 6 make 48",
        "question,answer,candidate\nq,42,It is 48",
        "claim,label,y_pred\nc,supports,refutes",
        "claim,label,entailment,contradiction\nc,supports,0.1,0.9",
        "video,label,score\na,fake,0.9\nb,fake,0.1\nb,fake,0.2",
        "video,label,p_fake\na,real,0.9",
        "video,label,prob_real\na,real,0.9",
    ],
)
def test_a_column_that_may_be_the_truth_is_asked_about(table):
    with pytest.raises(UnplacedColumns, match=QUESTION):
        read(table)


def test_with_answer_as_gold_the_prediction_votes():
    [result] = results(example("answer-is-gold-prediction.csv"), columns="answer=gold")
    assert (result["verdict"], result["correct"]) == ("48", False)


@pytest.mark.parametrize("columns", [["label=gold"], ["label=gold", "prob_fake=score"]])
def test_with_label_as_gold_the_score_votes(columns):
    found = results(example("truth-in-label.csv"), columns=columns)
    assert [(each["verdict"], each["correct"]) for each in found] == [
        ("AUTHENTIC", False),
        ("AI_GENERATED", False),
    ]


def test_naming_the_score_does_not_say_what_the_label_is():
    with pytest.raises(UnplacedColumns, match=QUESTION):
        read(example("truth-in-label.csv"), columns="prob_fake=score")


def test_beside_gold_two_columns_for_one_vote_are_asked_about():
    with pytest.raises(UnplacedColumns, match="could be the label, and so could the column 'prediction'"):
        read("claim,gold,label,prediction\nc,true,supports,refutes")


def test_answers_that_differ_within_a_case_are_no_truth():
    assert values("answer", "question,answer,completion\nq,41,So 41\nq,42,So 42") == ["41", "42"]


def test_a_data_set_for_a_judge_does_not_vote_with_its_own_answers():
    file, options = io.BytesIO(b"question,answer\nq,42"), parse_read_options({}, to_be_judged=True)
    with pytest.raises(InvalidInput, match="in place of the judge"), open_cases(file, options):
        pass


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("video,label,score\na,fake,0.1", {"columns": "label=label"}),
        ("video,gold,label,score\na,real,fake,0.1", {}),
        ('{"frames": [{"label": "fake", "score": 0.1}]}', {}),
        ('{"evidence": [{"label": "supports", "confidence": 0.9, "scores": {"contradiction": 0.9}}]}', {}),
    ],
)
def test_a_label_against_its_scores_is_noted_and_the_scores_can_decide(content, options):
    assert "the label contradicts the scores" in " ".join(notes(content, **options))
    assert results(content, score_as="vote", **options)[0]["verdict"] in ("AUTHENTIC", "REFUTED")
    assert "contradicts" not in " ".join(notes(content, score_as="vote", **options))


def test_a_prediction_beside_an_answer_in_json_is_noted():
    assert "'prediction'" in notes('{"candidates": [{"answer": "42", "prediction": "48"}]}')[0]


@pytest.mark.parametrize(
    ("name", "confidences"),
    [("label-beside-weak-score.csv", [0.51, 0.52, 0.51]), ("evidence-label-score.jsonl", [0.36, 0.37, 0.35])],
)
def test_a_score_beside_a_label_is_noted_as_unused_and_can_be_used(name, confidences):
    assert "was not used" in notes(example(name))[-1]
    assert "set the score-as option to confidence" in notes(example(name))[-1]
    assert values("confidence", example(name), score_as="confidence") == confidences
    assert "was not used" not in " ".join(notes(example(name), score_as="confidence"))


def many(header, row, cases=12):
    return "\n".join([header, *(row(case, n) for case in range(cases) for n in range(3))])


SUMS = "question,answer,{}\n6x7?,42,48\n6x7?,42,48\n6x7?,42,36"


@pytest.mark.parametrize(
    ("table", "truth", "verdict"),
    [
        *((SUMS.format(name), "answer", "48") for name in ("llm_guess", "gpt4o", "extracted", "run1")),
        ("question,answer,gpt4o,latency_ms\n6x7?,42,48,812", "answer", "48"),
        ("question,answer,gpt4o\n6x7?,42,So the answer is 48.", "answer", "48"),
        ("question,answer,mine\nWhich?,B,C\nWhich?,,C", "answer", "C"),
        ("question,answer,mine\nCapital?,Paris,lyon", "answer", "lyon"),
        (many("question,answer,mine", lambda c, n: f"q{c},{c},{c if c % 2 else 99}"), "answer", "99"),
        (many("question,answer,mine", lambda c, n: f"q{c},{c},{50 + c + n // 2}"), "answer", "50"),
        ("video,frame,label,xception\na,0,fake,0.04\na,1,fake,0.03", "label", "AUTHENTIC"),
        ("video;label;xception\na;real;96%\na;real;0,9", "label", "AI_GENERATED"),
        ("video,label,xception\na,fake,real", "label", "AUTHENTIC"),
        (many("video,label,m", lambda c, n: f"v{c},fake,0.{9 if c else 1}"), "label", "AUTHENTIC"),
        ("claim,verdict,deberta\nc,supports,refutes\nc,supports,refutes", "verdict", "REFUTED"),
    ],
)
def test_a_vote_under_any_name_is_asked_about_and_either_answer_settles_it(table, truth, verdict):
    with pytest.raises(UnplacedColumns, match=QUESTION):
        read(table)
    first = results(table, columns=f"{truth}=gold")[0]
    assert (first["verdict"], first["correct"]) == (verdict, False)
    field = "answer" if truth == "answer" else "label"
    assert results(table, columns=f"{truth}={field}")[0]["verdict"] != verdict


def test_numbered_labels_are_compared_by_their_meaning():
    table, numbers = "video,label,xception\na,1,0.04", "0=real,1=fake"
    with pytest.raises(UnplacedColumns, match=QUESTION):
        read(table, label_numbers=numbers)
    assert values("score", table, label_numbers=numbers, columns="label=gold") == [0.04]


def test_of_several_columns_that_could_vote_none_is_picked_and_the_question_says_so():
    table = "question,answer,gpt4o,llama\n6x7?,42,48,36"
    with pytest.raises(UnplacedColumns, match="With gold, also set the columns option to 'gpt4o=answer'"):
        read(table)
    with pytest.raises(UnplacedColumns, match="no column is the candidate or the answer"):
        read(table, columns="answer=gold")
    assert values("answer", table, columns=["answer=gold", "gpt4o=answer"]) == ["48"]


def test_a_column_that_is_marked_as_metadata_is_no_vote():
    assert values("answer", SUMS.format("gpt4o"), columns="gpt4o=metadata") == ["42"] * 3


@pytest.mark.parametrize(
    "table",
    [
        "question,answer,latency_ms,requestId,seed,notes\nq,42,812,17,1,checked 2 times\nq,42,790,18,2,",
        "question,answer,subject,Cost (USD),top_p\nCapital?,Paris,geography,0.01,0.9",
        "question,answer,mood,when\nq,42,looks fine,2026-03-04\nq,42,ok,2026-03-05",
        "question,answer,gpt4o\nq,42,42.0\nq,42,42",
        "question,answer,gpt4o\nq,42,48\nq,41,48",
        "question,gold,answer,gpt4o\nq,42,42,48",
        many("question,answer,wall,shard", lambda c, n: f"q{c},{c},{800 + 7 * c + n},{100 + c}"),
        many("question,answer,beams", lambda c, n: f"q{c},{c},4", cases=3),
        "video,label,latency,faces,gpu,notes\na,fake,0.04,2,0,real\na,fake,0.03,3,0,",
        "video,label,xception\na,fake,0.9\nb,real,0.1",
        many("video,label,wall", lambda c, n: f"v{c},{'fake' if c % 2 else 'real'},0.0{n + 1}"),
        "claim,label,checked,similarity,origin\nc,supports,false,0.2,unknown",
    ],
)
def test_judges_that_simply_agree_are_not_asked_about(table):
    assert read(table)
