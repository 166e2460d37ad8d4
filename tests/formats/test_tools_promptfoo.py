import json

import pytest

from aggregation.errors import InvalidInput
from tests.formats.tool_files import cases, entries, notes, problems, rows, votes

GRADER = "llm-rubric (file://grader.js)"


@pytest.fixture
def results():
    return rows("promptfoo.jsonl")


def outputs(source="promptfoo.json", **options):
    return {(case.metadata["provider"], case.fields["output"]): case for case in cases(source, **options)}


def test_each_output_is_an_item_and_each_assertion_a_vote():
    read = outputs()
    assert len({case.id for case in read.values()}) == 5
    wrong = read["echo", "Reply: 48"]
    assert (wrong.text, wrong.fields["question"]) == ("Reply: 48", "What is 6 times 7?")
    assert votes(wrong) == [(GRADER, "fail"), ("contains", "fail"), *[("not-contains", "pass")] * 2]
    assert (wrong.judgments[0].reasoning, wrong.judgments[0].confidence) == ("The product is wrong.", None)
    assert {label for _, label in votes(read["flaky", "Reply: 42"])} == {"pass"}


def test_a_failed_grader_is_an_error_a_set_is_one_vote_and_no_weight_is_none():
    read = outputs()
    assert votes(read["echo", "Reply: mercury"]) == [
        (GRADER, "the grader is overloaded"),
        ("assert-set", "pass"),
    ]
    assert votes(read["echo", "Reply: Jupiter"]) == [(GRADER, "pass"), ("contains", "pass")]
    told = notes("promptfoo.json")
    assert all(words in told for words in ("can be outvoted", "weight of 0", "failed with no output"))
    assert "promptfoo failed, although most of their votes pass: 2" in told


def test_every_form_gives_the_same_items(results):
    whole = rows("promptfoo.json")
    for form in (results, results[::-1], whole, json.dumps(whole[0], sort_keys=True).encode()):
        assert outputs(form) == outputs()


def test_repeats_of_one_output_are_items_of_their_own():
    assert len({case.id for case in cases("promptfoo-repeats.json")}) == 4
    assert "no assertion to count, which were passed over: 4" in notes("promptfoo-repeats.json")


def test_the_assertions_that_vote_can_be_chosen():
    assert {source for case in cases("promptfoo.json", votes_from=GRADER) for source, _ in votes(case)} == {
        GRADER
    }


def test_a_chat_prompt_and_an_output_that_is_an_object(results):
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
    results[0]["prompt"]["raw"], results[0]["response"]["output"] = json.dumps(chat), {"tool": "search"}
    [case] = cases(results[:1])
    assert (case.text, case.fields["output"]) == ("Why?", '{"tool": "search"}')
    assert case.fields["conversation"] == "system: Be brief.\n\nuser: Why?"


def test_a_bad_result_is_named_and_the_rest_read(results):
    del results[1]["gradingResult"]["componentResults"][0]["pass"]
    [problem] = problems(results)
    assert all(words in problem for words in ("line 2", "componentResults[0].pass"))
    assert sum(entry.case is not None for entry in entries(results)) == 4


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("promptfoo.json", {"kind": "question"}, "Use a project of items"),
        ("promptfoo.json", {"votes_from": "regex"}, "no assertion 'regex'"),
        (rows("promptfoo-repeats.json")[0]["results"]["results"][:1], {}, "holds no votes.*no assertion"),
        ([rows("promptfoo.json")[0]["results"]], {}, "Node API"),
        (b"evalId: eval-RKV\nresults:\n  version: 3\n", {}, "as YAML. Write it as JSON"),
    ],
    ids=range(5),
)
def test_results_that_are_not_read_say_what_to_do(source, options, words):
    with pytest.raises(InvalidInput, match=words):
        entries(source, **options)
