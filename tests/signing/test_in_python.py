import json
from io import StringIO

import pytest
from django.core.management import call_command

from aggregation import InvalidInput, sign_off
from benchmarks.piles import pile, wrong_share
from tests.learning import worlds

PERFECT = dict.fromkeys("abc", 1.0)


def test_it_asks_once_for_few_cases_and_gives_a_verdict_for_all():
    cases, truth = pile(1000)
    asked = []
    record = sign_off(cases, lambda id_: asked.append(id_) or truth[id_], max_error=0.08, seed=1)
    assert record["reviewed"] == asked == list(dict.fromkeys(asked))
    assert len(asked) < 400
    assert wrong_share(record["verdicts"], truth) <= record["error_bound"] <= 0.08
    assert sign_off(cases[::-1], truth.get, max_error=0.08, seed=1)["verdicts"] == record["verdicts"]


@pytest.mark.parametrize(
    "world",
    [{"skills": PERFECT, "fooled": 0.23}, {"fooled": 0.2}],
    ids=["all agree, just over the limit", "noisy too"],
)
def test_the_limit_is_broken_in_about_one_run_in_ten_at_worst(world):
    """If it were one in ten, 100 runs would show more than 15 with a chance of 4%. The benchmark makes more runs."""
    cases, truth = pile(130, **world)
    runs = [sign_off(cases, truth.get, max_error=0.12, seed=seed) for seed in range(100)]
    assert sum(wrong_share(run["verdicts"], truth) > 0.12 for run in runs) <= 15


def test_useless_judges_only_cost_reviews():
    cases, truth = pile(150, skills={"coin": 0.5})
    record = sign_off(cases, truth.get, max_error=0.05, seed=0)
    assert (record["state"], len(record["reviewed"]) > 120) == ("signed", True)


@pytest.mark.parametrize("world", [worlds.claims, worlds.videos, worlds.questions])
def test_every_kind_can_be_signed(world):
    cases = list(world(200))
    truth = {case["id"]: case["gold"] for case in cases}
    record = sign_off(worlds.without_gold(cases), truth.get, max_error=0.1, seed=0)
    assert len(record["reviewed"]) < 180
    assert wrong_share(record["verdicts"], truth) <= 0.1


def test_gold_counts_as_reviewed():
    cases, truth = pile(60, skills={"coin": 0.5})
    record = sign_off([case | {"gold": truth[case["id"]]} for case in cases], pytest.fail, max_error=0.01)
    assert (record["verdicts"], record["reviewed"], record["error_bound"]) == (truth, [], 0)


def test_cases_that_nobody_can_decide_count_as_wrong():
    record = sign_off(pile(100)[0], lambda _: None, max_error=0.05)
    assert (record["state"], len(record["undecidable"]), record["error_bound"]) == ("abandoned", 6, 1)


def test_an_answer_off_the_list_is_named_and_the_others_are_kept():
    answers = iter(["yes", "no", "maybe"])
    with pytest.raises(InvalidInput, match="should be one of yes, no") as raised:
        sign_off(pile(50)[0], lambda _: next(answers), max_error=0.05, policy={"labels": ["yes", "no"]})
    assert list(raised.value.answers.values()) == ["yes", "no"]


@pytest.mark.parametrize(
    ("cases", "max_error", "told"),
    [
        ([], 0.05, "no cases"),
        (pile(2)[0] * 2, 0.05, "twice"),
        (pile(2)[0], 5, "max_error: should be above 0"),
    ],
)
def test_a_mistake_is_named(cases, max_error, told):
    with pytest.raises(InvalidInput, match=told):
        sign_off(cases, pytest.fail, max_error=max_error)


def test_evaluate_replays_one_with_gold_as_the_reviewer(tmp_path):
    cases, truth = pile(300)
    file, out = tmp_path / "cases.jsonl", StringIO()
    file.write_text("".join(json.dumps(case | {"gold": truth[case["id"]]}) + "\n" for case in cases))
    call_command("evaluate", str(file), "--sign-off", "10%", "--seed", "3", "--json", stdout=out)
    replayed = json.loads(out.getvalue())
    assert replayed["reviewed"] == sign_off(cases, truth.get, max_error=0.1, seed=3)["reviewed"]
    assert replayed["wrong"] == round(wrong_share(replayed["verdicts"], truth) * 300)


def test_verdicts_keep_the_judges_spelling_whatever_ask_returns():
    cases = [{"id": str(n), "text": "?", "votes": [{"label": str(n % 2 == 0)}] * 2} for n in range(10)]
    record = sign_off(cases, lambda id_: int(id_) % 2 == 0, max_error=0.2, seed=1)
    assert set(record["verdicts"].values()) == {"True", "False"}
