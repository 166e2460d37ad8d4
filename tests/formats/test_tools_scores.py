import json
from array import array

import pytest

from aggregation.errors import InvalidInput
from aggregation.parsing import parse_case
from tests.formats.tool_files import cases, problems, rows

[OUTPUTS] = rows("nli-scores.json")
ORDER = "contradiction,entailment,neutral"
NAMED = ["top", "all", "top_2", "batches_of_one", "raw"]
UNNAMED = ["numbered", "logits", "softmax", "logit_batches_of_one"]


def claim(scores):
    return [{"evidence": [{"scores": item} for item in scores]}]


@pytest.mark.parametrize("form", NAMED + UNNAMED)
def test_every_form_of_one_models_output_gives_the_pipelines_labels_and_scores(form):
    [case] = cases(claim(OUTPUTS[form]), **({"label_order": ORDER} if form in UNNAMED else {}))
    assert [(one.label, one.confidence) for one in case.judgments] == [
        (top["label"], pytest.approx(top["score"], abs=1e-5)) for top in OUTPUTS["top"]
    ]


@pytest.mark.parametrize("form", UNNAMED)
def test_output_without_label_names_needs_the_order(form):
    assert "label-order option" in problems(claim(OUTPUTS[form]))[0]


def test_a_model_with_two_labels_supports_or_is_neutral_and_never_refutes():
    [case] = cases(claim(OUTPUTS["two_labels"]))
    assert [one.label for one in case.judgments] == ["entailment", "neutral", "neutral"]


def test_an_order_of_two_labels_names_two_logits_and_refuses_three():
    [case] = cases(claim([[-1.0, 2.0], [2.0, -1.0]]), label_order="not_entailment,entailment")
    assert [one.label for one in case.judgments] == ["entailment", "neutral"]
    assert "should have 2 numbers" in problems(claim(OUTPUTS["logits"]), label_order="entailment,neutral")[0]


@pytest.mark.parametrize("form", ["top", "all", "logits"])
def test_a_whole_batch_is_not_taken_for_one_passage(form):
    [problem] = problems(claim([OUTPUTS[form]]), label_order=ORDER)
    assert "the scores of 3 passages" in problem


def test_python_callers_can_pass_an_array():
    case = parse_case(claim([array("f", OUTPUTS["logits"][0])])[0] | {"label_order": ORDER})
    assert case.judgments[0].label == "entailment"


@pytest.mark.parametrize("form", OUTPUTS)
def test_scores_saved_alone_are_refused_with_the_shape_to_put_them_in(form):
    with pytest.raises(InvalidInput, match="scores alone"):
        cases(json.dumps(OUTPUTS[form]).encode())
