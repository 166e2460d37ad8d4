import pytest

from aggregation import aggregate
from aggregation.errors import InvalidInput
from aggregation.parsing.writing import case_to_json
from tests.formats.files import notes
from tests.formats.tool_files import as_file, cases, problems, rows

LOG = "harness-generations.jsonl"


def sample(**changes):
    return rows(LOG)[0] | changes


def test_a_document_logged_once_for_each_filter_is_one_case_with_its_generations():
    logged = rows(LOG)
    assert [row["doc_id"] for row in logged] == [0, 1, 0, 1]
    read = cases(LOG)
    assert [(case.id, case.text) for case in read] == [
        ("0", "What is 2 + 3?"),
        ("1", "How many legs do 2 cats have?"),
    ]
    assert [[one.text for one in case.judgments] for case in read] == [row["resps"][0] for row in logged[:2]]


@pytest.mark.parametrize(("answer", "correct"), [("5", True), ("3", False)])
def test_a_worked_solution_is_gold_by_its_final_answer(answer, correct):
    [case] = cases([sample(resps=[[f"The answer is {answer}."]])])
    assert aggregate(case_to_json(case))["correct"] is correct


def test_a_task_scored_by_likelihood_is_refused_as_a_whole():
    with pytest.raises(InvalidInput, match="scored by likelihood"):
        cases("harness-multiple-choice.jsonl")


def test_a_perplexity_is_not_taken_for_a_generation():
    with pytest.raises(InvalidInput, match="scored by likelihood"):
        cases([sample(arguments={"gen_args_0": {"arg_0": "Some text."}}, resps=[["-41.5"]])])


def test_two_runs_in_one_file_are_not_taken_for_two_filters():
    [problem] = problems([sample(), sample(resps=[["Another answer"]])])
    assert problem.startswith("line 2, case '0', doc_id: came earlier")


@pytest.mark.parametrize(
    "arguments", [{"gen_args_0": {"arg_0": "Sum 2 and 3.", "arg_1": {}}}, [["Sum 2 and 3.", {}]]]
)
def test_the_prompt_is_the_text_when_the_document_names_no_question(arguments):
    assert cases([sample(doc={"a": 2, "b": 3}, arguments=arguments)])[0].text == "Sum 2 and 3."


@pytest.mark.parametrize(
    ("target", "gold", "targets"),
    [
        ("['Oslo']", "Oslo", None),
        ("['Oslo', 'Kristiania']", None, ["Oslo", "Kristiania"]),
        ("[1, 2]", "[1, 2]", None),
    ],
)
def test_several_accepted_answers_give_no_gold(target, gold, targets):
    [case] = cases([sample(target=target)])
    assert (case.gold, case.metadata.get("targets")) == (gold, targets)


@pytest.mark.parametrize("extra", ["long " * 20_000, float("nan")], ids=["long", "nan"])
def test_a_document_that_metadata_cannot_hold_does_not_cost_the_case(extra):
    [case] = cases([sample(doc={"question": "Why?", "extra": extra})])
    assert (case.text, list(case.metadata)) == ("Why?", ["prompt"])


def task(*samples, doc=None):
    """Each sample is a target, a filtered response, and whether the harness found them to match."""
    doc = doc or {"question": "Which?", "choices": ["Oslo", "Bern", "Rome"]}
    return [
        sample(doc_id=n, doc=doc, target=target, resps=[[said]], filtered_resps=[said], exact_match=match)
        for n, (target, said, match) in enumerate(samples)
    ]


@pytest.mark.parametrize(
    ("log", "golds"),
    [
        (task(("1", "(B)", 1.0), ("2", "(A)", 0.0)), ["B", "C"]),
        (task(("1", "Bern", 1.0), ("2", "Oslo", 0.0)), ["Bern", "Rome"]),
        (task(("1", "1", 1.0), ("2", "7", 0.0)), ["1", "2"]),
        (task(("5", "It is 6.", 0.0), doc={"question": "2 + 3?"}), ["5"]),
        (task(("1", "Choice 3", 0.0)), [None]),
        (task(("1", "yes", 1.0), ("0", "yes", 0.0), doc={"question": "Is it?"}), [None, None]),
        (task(("0", "3 lines", None), doc={"prompt": "Write.", "instruction_id_list": ["length"]}), [None]),
    ],
    ids=["letters", "choices", "answers", "a small sum", "no match", "choices not logged", "IFEval"],
)
def test_an_index_or_a_placeholder_is_never_gold(log, golds):
    assert [case.gold for case in cases(log)] == golds
    assert ("set the targets option" in " ".join(notes(as_file(log).read()))) == (golds[0] is None)


def test_the_user_can_say_what_the_targets_are():
    log = task(("1", "I cannot say.", 0.0))
    ways = ("letter", "choice", "answer", "none")
    assert [cases(log, targets=way)[0].gold for way in ways] == ["B", "Bern", "1", None]
    assert "is not the place of a choice" in problems(task(("3", "x", 0.0)), targets="choice")[0]
