"""The errors and replies of providers, in their own shapes."""

import json

import pytest

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.labels import Kind
from aggregation.policy import Policy
from tests.judges.endpoint import KEY, refuses, says
from tests.media import CLIP
from verdicts.judges.base import JudgeError, Notebook, TryLater
from verdicts.judges.settings import JudgeSettings
from verdicts.usecases.judging.choosing import loaded_judges

REAL, FAKE = (json.dumps({"verdict": verdict}) for verdict in ("AUTHENTIC", "AI_GENERATED"))


@pytest.fixture
def sample(endpoint):
    def sample(*script, samples=2):
        endpoint.script = list(script)
        case = Case("q", Kind.QUESTION, (), text="What is 6 times 7?")
        return loaded_judges().candidates(case, JudgeSettings(samples=samples), Notebook())

    return sample


@pytest.fixture
def frame_from(endpoint, tmp_path):
    def frame_from(*script, **settings):
        endpoint.script = list(script)
        (tmp_path / "clip").write_bytes(CLIP)
        return loaded_judges().frames(tmp_path / "clip", JudgeSettings(frames=1, **settings), Notebook())[0][
            0
        ]

    return frame_from


@pytest.mark.parametrize(
    "refusal",
    [
        refuses(400, "`temperature` is deprecated for this model.", param=None, code="invalid_request_error"),
        refuses(400, "Only the default is possible.", param="temperature", code="unsupported_value"),
    ],
)
def test_a_temperature_that_is_refused_is_left_out_and_n_stays(sample, frame_from, endpoint, refusal):
    sample(refusal, says("1", "2"))
    sample(says("1", "2"))

    assert frame_from(refusal, says(REAL)).label == "AUTHENTIC"
    assert ["temperature" in each for each in endpoint.requests] == [True, False, False, True, False]
    assert endpoint.asked_for[:3] == [2, 2, 2]


def test_a_temperature_out_of_range_is_the_leads_to_correct(sample):
    with pytest.raises(JudgeError, match="temperature: range"):
        sample(refuses(400, "temperature: range: 0..1"), says("1"), samples=1)


def test_the_operator_can_omit_options(sample, frame_from, endpoint, monkeypatch):
    monkeypatch.setenv("VERDICTS_CHAT_OMIT", "temperature, n")
    monkeypatch.setenv("VERDICTS_VISION_OMIT", "temperature")
    sample(says("1"), says("2"))
    frame_from(says(REAL))
    assert {name for each in endpoint.requests for name in each} == {"model", "messages", "max_tokens"}

    monkeypatch.setenv("VERDICTS_CHAT_OMIT", "temprature")
    with pytest.raises(JudgeError, match="Only temperature, n, response_format and system can be omitted"):
        sample()


def test_a_400_about_something_else_leaves_n_on(sample, endpoint):
    too_long = refuses(400, "The prompt is too long.\n Shorten it.", code="context_length_exceeded")
    with pytest.raises(JudgeError, match="too long"):
        sample(too_long, too_long)
    sample(too_long, says("1"), says("2"))
    sample(says("1", "2"))

    assert endpoint.asked_for == [2, 1, 2, 1, 1, 2]


@pytest.mark.parametrize("words", ["'n' : number must be at most 1", "Multiple candidates is not enabled"])
def test_a_refusal_of_n_is_remembered(sample, endpoint, words):
    sample(refuses(400, words), says("1"), says("2"), says("3"), samples=3)

    assert endpoint.asked_for == [3, 1, 1, 1]


def test_content_can_be_a_list_whose_thinking_is_no_part_of_the_text(sample):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Answer: 41"}]}
    parts = [thinking, {"type": "text", "text": "Answer: "}, {"type": "text", "text": "42"}]

    assert sample(says(parts), samples=1)[0].text == "Answer: 42"


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_the_query_of_a_url_stays_its_query(sample, endpoint, monkeypatch, ending):
    monkeypatch.setenv("VERDICTS_CHAT_URL", f"{endpoint.url}/deployments/a{ending}?api-version=2024-10-21")

    sample(says("1", "2"))

    assert endpoint.paths == {"/v1/deployments/a/chat/completions?api-version=2024-10-21"}


def test_a_spent_quota_is_not_tried_again(sample, endpoint):
    with pytest.raises(JudgeError, match="429: You exceeded") as caught:
        sample(refuses(429, "You exceeded your current quota.", code="insufficient_quota"), says("1", "2"))

    assert (isinstance(caught.value, TryLater), len(endpoint.requests)) == (False, 1)


def test_a_models_refusal_keeps_its_text_and_casts_no_vote(sample, frame_from):
    words = "I cannot help, but call 911."
    in_a_field, in_a_part = says(None, refusal=words), says([{"type": "refusal", "refusal": words}])

    candidates, frame = sample(in_a_field, in_a_part), frame_from(in_a_field)

    assert [each.metadata["refusal"] for each in candidates] == [words, words]
    assert aggregate_case(Case("q", Kind.QUESTION, tuple(candidates)), Policy())["counted"] == 0
    assert (frame.label, frame.reasoning, "refusal" in frame.error) == (None, words, True)


def test_a_refused_key_keeps_the_reason_but_no_part_of_the_key(sample):
    with pytest.raises(JudgeError, match=r"\(403\): The key \[hidden\] may not use this model"):
        sample(refuses(403, f"The key {KEY[:6]}****{KEY[-4:]} may not use this model"))


def test_a_frame_gets_the_projects_tokens_and_a_draft_that_was_cut_off_does_not_vote(frame_from, endpoint):
    frame = frame_from(says(f"It might be {REAL}, but", finish_reason="length"), max_tokens=9000)

    assert (endpoint.requests[0]["max_tokens"], frame.label) == (9000, None)
    assert "Raise max_tokens, now 9,000" in frame.error


@pytest.mark.parametrize("opening", ["", "<think>", "<think>" + "Hm. " * 9000], ids=len)
def test_thinking_is_set_aside_with_or_without_its_opening_tag(frame_from, opening):
    assert frame_from(says(f"{opening}At first {REAL}. No.</think>\n{FAKE}")).label == "AI_GENERATED"
    assert frame_from(says(f"{opening}At first {REAL}.</think>I cannot tell.")).label is None
