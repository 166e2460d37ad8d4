import math
from datetime import UTC, datetime

import pytest

from aggregation.errors import InvalidInput
from aggregation.kinds.claims import EvidenceInput
from aggregation.kinds.questions import CandidateInput
from aggregation.kinds.videos import FrameInput
from aggregation.parsing.case import case_shape, parse_case
from aggregation.parsing.scores import parse_label_order
from aggregation.parsing.writing import case_to_json
from tests.builders import claim, question, video


def evidence(**fields):
    return parse_case({"evidence": [fields]}).judgments[0]


def problem(case):
    with pytest.raises(InvalidInput) as raised:
        parse_case(case)
    return raised.value.problems[0]


def nested(depth):
    return {"in": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("SUPPORTS", "entailment"),
        ("Refutes", "contradiction"),
        ("NOT_ENOUGH_INFO", "neutral"),
        (" neutral ", "neutral"),
    ],
)
def test_labels_are_read_by_their_usual_names(name, label):
    assert evidence(label=name).label == label


@pytest.mark.parametrize(
    "scores",
    [
        {"ENTAILMENT": 0.1, "refutes": 0.7, "neutral": 0.2},
        [{"label": "contradiction", "score": 0.7}, {"label": "neutral", "score": 0.2}],
        {"label": "contradiction", "score": 0.7},
    ],
)
def test_the_top_score_gives_the_label_and_the_confidence(scores):
    assert (evidence(scores=scores).label, evidence(scores=scores).confidence) == ("contradiction", 0.7)


def test_scores_that_cannot_choose_are_neutral_in_either_order():
    assert evidence(scores={"entailment": 0.5, "contradiction": 0.5}).label == "neutral"
    assert evidence(scores={"contradiction": 0.5, "entailment": 0.5}).label == "neutral"


@pytest.mark.parametrize(
    "item", [{"label": "LABEL_0"}, {"scores": [0.8, 0.1, 0.1]}, {"scores": {"LABEL_0": 0.8}}]
)
def test_unnamed_labels_need_a_declared_order(item):
    assert "label_order" in problem({"evidence": [item]}).message
    order = ["contradiction", "entailment", "neutral"]
    assert parse_case({"evidence": [item], "label_order": order}).judgments[0].label == "contradiction"
    assert (
        parse_case({"evidence": [item]}, label_order=parse_label_order(order)).judgments[0].label
        == "contradiction"
    )


def test_logits_go_through_a_softmax():
    case = parse_case(
        {"label_order": "neutral,entailment,contradiction", "evidence": [{"scores": [0, math.log(8), 0]}]}
    )
    assert case.judgments[0].confidence == pytest.approx(0.8)


def test_a_frame_score_of_a_half_is_generated():
    frames = parse_case(video("v", 0.5, 0.3)).judgments
    assert [(frame.label, frame.confidence) for frame in frames] == [
        ("AI_GENERATED", 0.5),
        ("AUTHENTIC", 0.7),
    ]


def test_ids_and_keys_are_text_and_keys_default_to_positions():
    case = parse_case({"id": 7, "candidates": [{"answer": 1}, {"answer": 2.5, "key": 9.0}]})
    assert (case.id, [(each.key, each.answer) for each in case.judgments]) == (
        "7",
        [("0", "1"), ("9", "2.5")],
    )


def test_a_missing_id_is_a_hash_that_ignores_the_order_of_fields_and_never_changes():
    first = parse_case({"text": "a", "evidence": [{"label": "neutral", "confidence": 1}]})
    assert first.id == parse_case({"evidence": [{"confidence": 1.0, "label": "neutral"}], "text": "a"}).id
    assert first.id != parse_case({"text": "b", "evidence": [{"label": "neutral", "confidence": 1}]}).id
    assert first.id == "bd80bfbaf7b354ace02aefa7"


def test_evidence_takes_its_source_from_its_url():
    assert evidence(label="neutral", url="https://News.example:8443/a").source == "news.example"
    assert evidence(label="neutral", url="http://[broken").source == ""


def test_dates_are_read_into_utc():
    moment = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)
    for written in ("2026-03-04T10:30:00+01:00", "2026-03-04 09:30", moment.timestamp()):
        assert evidence(label="neutral", published_at=written).published_at == moment


def test_unknown_fields_are_kept_in_metadata_without_overwriting_it():
    case = parse_case(
        claim(batch=3, run="b", metadata={"run": "a"}, evidence=[{"label": "neutral", "rank": 1}])
    )
    assert case.metadata == {"run": "a", "batch": 3, "run_": "b"}
    assert case.judgments[0].metadata == {"rank": 1}


@pytest.mark.parametrize("typed", ["confidense", "confidnce", "confidences", "confidnece", "Confidence"])
def test_a_misspelt_confidence_is_an_error_that_suggests_the_name(typed):
    found = problem({"evidence": [{"label": "neutral", typed: 0.2}]})
    assert (found.path, "did you mean 'confidence'" in found.message) == (f"evidence[0].{typed}", True)


def test_characters_that_cannot_be_stored_are_replaced_everywhere():
    case = parse_case(claim("a\x00", text="b\ud800", metadata={"c\x00": ["d\udfff"]}))
    assert (case.id, case.text, case.metadata) == ("a\ufffd", "b\ufffd", {"c\ufffd": ["d\ufffd"]})


@pytest.mark.parametrize(
    ("case", "path", "words"),
    [
        ([], "", "should be an object"),
        ({"text": "alone"}, "", "evidence, frames, candidates or votes"),
        ({"evidense": []}, "evidense", "did you mean 'evidence'"),
        ({"evidence": []}, "evidence", "is empty"),
        ({"evidence": "none"}, "evidence", "should be a list"),
        (claim(frames=[{"score": 1}]), "frames", "one kind"),
        ({"evidence": [{"text": "unjudged"}]}, "evidence[0].label", "label or scores"),
        ({"evidence": [{"label": "maybe"}]}, "evidence[0].label", "'maybe'"),
        ({"evidence": [{"label": "neutral", "confidence": True}]}, "evidence[0].confidence", "not true"),
        ({"evidence": [{"label": "neutral", "confidence": 92}]}, "evidence[0].confidence", "not 92"),
        ({"evidence": [{"scores": {"neutral": math.nan}}]}, "evidence[0].scores.neutral", "finite"),
        (
            {"evidence": [{"label": "neutral", "published_at": 2021}]},
            "evidence[0].published_at",
            "a date like",
        ),
        ({"frames": [{"index": 1}]}, "frames[0].label", "a score or an error"),
        ({"frames": [{"score": 1, "index": 2**64}]}, "frames[0].index", "less than"),
        ({"candidates": [{"score": math.inf}]}, "candidates[0].score", "finite"),
        ({"candidates": [{"key": "1"}, {}]}, "candidates[1].key", "used twice"),
        (claim(gold="AUTHENTIC"), "gold", "SUPPORTED, REFUTED, UNCERTAIN"),
        (claim(True), "id", "text or a number"),
        (claim("x" * 201), "id", "limit is 200"),
        (claim(text="x" * 1_000_001), "text", "limit is 1,000,000"),
        (claim(metadata={"a": "x" * 65_536}), "metadata", "64 KiB"),
        (claim(metadata=nested(33)), "metadata", "32 levels"),
        (claim(metadata={"a": math.inf}), "metadata", "finite"),
        ({"frames": [{}] * 100_001}, "frames", "limit is 100,000"),
    ],
)
def test_bad_input_names_its_field_and_its_cause(case, path, words):
    found = problem(case)
    assert (found.path, words in found.message) == (path, True), found


def test_values_at_the_limits_are_accepted():
    assert parse_case(claim("x" * 200, text="x" * 1_000_000, metadata=nested(32))).metadata == nested(32)


@pytest.mark.parametrize(
    "case",
    [
        claim(
            gold="true", evidence=[{"scores": {"neutral": 0.0}, "published_at": "2026-01-02", "note": None}]
        ),
        video(frames=[{"score": 0, "index": 0, "indicators": "blur"}, {"error": "timeout"}]),
        question(answer_type="math", candidates=[{"answer": "0", "score": 0, "tokens": 0}, {}]),
    ],
)
def test_a_written_case_reads_back_the_same(case):
    parsed = parse_case(case)
    assert parse_case(case_to_json(parsed)) == parsed


@pytest.mark.parametrize(
    ("name", "shape"), [("evidence", EvidenceInput), ("frames", FrameInput), ("candidates", CandidateInput)]
)
def test_null_is_the_same_as_leaving_a_field_out(name, shape):
    judgment = {} if name == "candidates" else {"label": "uncertain"}
    # These two are an item's, and any other case keeps them in its metadata.
    with_nulls = dict.fromkeys(case_shape().model_fields.keys() - {"fields", "votes"}) | {
        name: [dict.fromkeys(shape.model_fields) | judgment]
    }
    assert parse_case(with_nulls) == parse_case({name: [judgment]})


def test_a_label_with_scores_takes_its_own_score_unless_a_confidence_is_given():
    scores = {"entailment": 0.34, "neutral": 0.66}
    assert evidence(label="supports", scores=scores).confidence == 0.34
    assert evidence(label="supports", scores=scores, confidence=0.9).confidence == 0.9
