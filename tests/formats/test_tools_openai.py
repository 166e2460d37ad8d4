import json

import pytest

from aggregation import aggregate
from aggregation.errors import InvalidInput
from aggregation.parsing.writing import case_to_json
from tests.formats.tool_files import cases, entries, problems, rows

INPUT, OUTPUT, ERRORS = (f"openai-batch-{part}.jsonl" for part in ("input", "output", "errors"))


def test_choices_are_candidates_and_neither_a_refusal_nor_a_cut_off_one_votes():
    [case] = cases("openai-choices.json")
    result = aggregate(case_to_json(case))
    assert (case.id, result["verdict"], result["counted"], result["confidence"]) == (
        "chatcmpl-a1",
        "72",
        2,
        0.5,
    )
    assert case.judgments[1].metadata == {"refusal": "I cannot help with that."}


def test_usage_is_not_given_to_each_of_several_choices():
    [case] = cases("openai-choices.json")
    assert {one.tokens for one in case.judgments} == {None}
    assert case.metadata["usage"]["completion_tokens"] == 31


def test_a_real_servers_replies_keep_their_text_model_and_length():
    for reply, case in zip(rows("served-chat.jsonl"), cases("served-chat.jsonl"), strict=True):
        [one], [choice] = case.judgments, reply["choices"]
        assert (one.text, one.finish_reason) == (choice["message"]["content"], choice["finish_reason"])
        assert (one.source, one.tokens) == (reply["model"], reply["usage"]["completion_tokens"])


def test_a_list_of_replies_reads_as_lines_of_them_do():
    assert cases(json.dumps(rows("served-chat.jsonl"), indent=2).encode()) == cases("served-chat.jsonl")


def test_a_real_reply_of_the_responses_api_is_one_candidate():
    [reply], [case] = rows("served-response.json"), cases("served-response.json")
    assert [one.text for one in case.judgments] == [reply["output"][0]["content"][0]["text"]]


def test_a_response_that_ran_out_of_tokens_is_cut_off():
    reply = rows("served-response.json")[0] | {"incomplete_details": {"reason": "max_output_tokens"}}
    assert cases([reply])[0].judgments[0].finish_reason == "length"


def test_plain_completions_are_read_and_a_time_of_zero_is_none():
    [case] = cases([{"object": "text_completion", "created": 0, "choices": [{"text": "72"}]}])
    assert (case.judgments[0].text, case.judgments[0].created_at) == ("72", None)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"error": {"message": "Rate limit reached."}}, "the request failed: Rate limit reached."),
        ({"object": "error", "message": "No such model.", "code": 404}, "404: No such model."),
        ({"object": "chat.completion.chunk", "choices": [{"delta": {"content": "7"}}]}, "streamed"),
        ({"object": "chat.completion", "choices": [7]}, "choices[0]: should be an object"),
    ],
)
def test_a_bad_reply_is_named_and_the_rest_are_read(reply, cause):
    bad, good = entries([reply, *rows("openai-choices.json")])
    assert cause in str(bad.problems[0])
    assert good.case.id == "chatcmpl-a1"


def test_a_case_of_the_desks_own_is_not_taken_for_a_reply():
    [case] = cases([{"object": "chat.completion", "candidates": [{"text": "72"}]}])
    assert case.metadata == {"object": "chat.completion"}


def test_batch_rows_find_their_prompts_in_any_order():
    assert [(case.id, case.text, len(case.judgments)) for case in cases(OUTPUT, INPUT)] == [
        ("dozen", "How many are in a dozen?", 2),
        ("times", "What is 8 × 9?", 4),
    ]


def test_batch_output_is_read_without_its_prompts():
    assert [(case.id, case.text) for case in cases(OUTPUT)] == [("dozen", None), ("times", None)]


def test_failed_batch_rows_are_named_with_the_services_reason():
    assert problems(rows(ERRORS) + rows(OUTPUT), INPUT) == [
        "line 1, case 'late', error: the request failed: batch_expired: The completion window ended.",
        "line 2, case 'long', response: the request failed: status 400: Too many tokens.",
    ]


def test_a_row_with_no_prompt_in_the_prompts_file_is_a_problem():
    [problem] = problems(OUTPUT, rows(INPUT)[:1])
    assert "case 'dozen', custom_id: is not in the prompts file" in problem


@pytest.mark.parametrize(
    ("source", "prompts", "cause"),
    [
        (INPUT, None, "input file of an OpenAI batch"),
        (INPUT, OUTPUT, "input file of an OpenAI batch"),
        (OUTPUT, OUTPUT, "the prompts file, line 1: should be a request"),
        (OUTPUT, rows(INPUT) * 2, "the prompts file, line 5: custom_id: 'times' is used twice"),
        (OUTPUT, b'{"custom_id": \n', "the prompts file, line 1: not valid JSON"),
        ("openai-choices.json", INPUT, "only be joined to OpenAI Batch output"),
    ],
)
def test_the_wrong_files_are_refused_with_the_cause(source, prompts, cause):
    with pytest.raises(InvalidInput, match=cause):
        cases(source, prompts)


def response(*messages, **fields):
    output = [{"type": "message", "content": [{"text": text}], **more} for text, more in messages]
    return [{"id": "r", "object": "response", "status": "completed", "output": output} | fields]


def test_commentary_is_no_part_of_a_responses_answer():
    aside = ("The answer is 41, I think. Checking.", {"phase": "commentary"})
    [case] = cases(response(aside, ("42", {"phase": "final_answer"})))
    assert (case.judgments[0].text, case.judgments[0].metadata) == ("42", {"commentary": aside[0]})
    assert aggregate(case_to_json(cases(response(aside))[0]))["verdict"] is None


@pytest.mark.parametrize(
    ("of_the_message", "fields"),
    [
        ({}, {"status": "incomplete", "incomplete_details": {"reason": "max_messages"}}),
        ({}, {"status": "incomplete", "incomplete_details": None}),
        ({}, {"status": "cancelled"}),
        ({"status": "incomplete"}, {}),
    ],
)
def test_an_unfinished_response_does_not_vote_whatever_stopped_it(of_the_message, fields):
    [case] = cases(response(("First take 6 and 7", of_the_message), **fields))
    assert [each["reason"] for each in aggregate(case_to_json(case))["excluded"]] == ["cut_off"]
