import json
from io import StringIO
from random import Random
from statistics import fmean

import pytest
from django.core.management import call_command

from aggregation import InvalidInput, rates
from tests.builders import item, make_person, question, store
from tests.learning import worlds
from tests.learning.desk import change
from tests.pages.reading import listed, text_of
from tests.signing.desk import begin, review
from verdicts.usecases.review.decisions import review_case

API = "/api/v1/projects/items/"


def graded(count, seed=0):
    """Lenient judges: they pass a quarter of the failures. One model passes more often than the other."""
    chance = Random(seed)
    for number in range(count):
        model = ("big", "small")[number % 2]
        passes = chance.random() < (0.8 if model == "big" else 0.4)
        said = "pass" if passes or chance.random() < 0.25 else "fail"
        yield item(f"i{number}", said, said, gold="pass" if passes else "fail", metadata={"model": model})


def with_a_sample(cases, size, seed=0):
    kept = set(Random(seed).sample(range(len(cases)), size))
    return [case if place in kept else case | {"gold": None} for place, case in enumerate(cases)]


def passing(found, group=None):
    return next(each for each in found if (each["group"], each["label"]) == (group, "pass"))


@pytest.mark.parametrize(("by", "group"), [(None, None), ("model", "small")])
def test_the_interval_covers_the_truth_that_the_raw_count_misses(by, group):
    cases = list(graded(300))
    truth = fmean(case["gold"] == "pass" for case in cases if group in (None, case["metadata"]["model"]))
    found = [passing(rates(with_a_sample(cases, 50, seed), by=by), group) for seed in range(60)]
    assert sum(each["low"] <= truth <= each["high"] for each in found) >= 51
    assert fmean(each["high"] - each["low"] for each in found) < 0.3
    assert abs(fmean(each["estimate"] for each in found) - truth) < 0.025 < found[0]["raw"] - truth


def test_with_no_labels_nothing_is_known_and_with_all_of_them_everything():
    cases = list(graded(40))
    blind, whole = passing(rates(with_a_sample(cases, 0))), passing(rates(cases))
    assert (blind["estimate"], blind["low"], blind["high"]) == (None, 0, 1)
    assert (
        whole["low"] == whole["estimate"] == whole["high"] == fmean(case["gold"] == "pass" for case in cases)
    )


def test_a_question_has_the_one_label_right():
    [found] = rates([question("a", 1, gold=1), question("b", 1, gold=2)])
    assert (found["label"], found["estimate"]) == ("right", 0.5)


def test_a_field_that_no_case_has_is_named():
    with pytest.raises(InvalidInput, match="the nearest are 'model'"):
        rates(graded(4), by="modle")


def test_the_command_and_the_desk_give_the_same(api, items, tmp_path):
    cases = with_a_sample(list(graded(120)), 40)
    (file := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    store(items, *cases)
    assert passing(api.get(f"{API}rates/").json())["estimate"] is None
    change(items, gold_is_random=True)
    call_command("rates", str(file), "--by", "model", "--json", stdout=(out := StringIO()))
    assert json.loads(out.getvalue()) == api.get(f"{API}rates/?by=model").json() == rates(cases, by="model")
    call_command("rates", str(file), "--by", "model", stdout=(out := StringIO()))
    assert "small: pass" in out.getvalue()


def test_two_groups_are_compared(api, browser_as, items):
    change(items, gold_is_random=True)
    store(items, *with_a_sample(list(graded(200)), 120))
    _, gap = api.get(f"{API}rates/difference/?by=model&first=big&second=small").json()
    assert 0 < gap["low"] < gap["estimate"] < gap["high"]
    page = browser_as().get("/projects/items/rates/?by=model&first=small&second=big")
    assert "higher for “big” than for “small”" in text_of(page)
    assert api.get(f"{API}rates/difference/?by=model&first=big&second=huge").status_code == 400


def test_reviews_that_were_not_random_are_not_used(api, items):
    case = store(items, *worlds.without_gold(graded(10)))
    review_case(case=case, by=make_person("ana", items), verdict="fail", note="No")
    assert passing(api.get(f"{API}rates/").json())["labelled"] == 0


def test_a_sign_offs_reviews_serve(api, items, one_seed):
    cases = list(graded(200))
    store(items, *worlds.without_gold(cases))
    begin(items, lead := make_person("lead"), 0.2)
    reviewed = review(items, lead, truth={case["id"]: case["gold"] for case in cases}).reviewed
    found = passing(api.get(f"{API}rates/?confidence=0.999").json())
    assert found["labelled"] == reviewed
    assert found["low"] <= fmean(case["gold"] == "pass" for case in cases) <= found["high"]
    assert found["high"] - found["low"] < 0.6


def test_a_group_of_one_does_not_give_a_hidden_verdict_away(browser_as, items):
    change(items, learning=True, audit_rate=1.0)
    store(items, item(metadata={"n": 1}))
    assert browser_as().get("/projects/items/rates/?by=n").context["marks"] == []


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("metadata.model=big", ["a"]),
        ("metadata.model=Big", []),
        ("metadata.size=7", ["a", "b"]),
        ("metadata.size=7&metadata.is new=true", ["b"]),
        ("metadata.0=zero", ["b"]),
        ("metadata.a'\"b=x", ["a"]),
        ("metadata.absent=1", []),
    ],
)
def test_lists_exports_and_the_api_filter_by_metadata(api, browser_as, items, query, ids):
    store(
        items,
        item("a", metadata={"model": "big", "size": 7, "a'\"b": "x"}),
        item("b", metadata={"size": "7", "is new": True, "0": "zero", "other": {"model": "big"}}),
    )
    assert [case["id"] for case in api.get(f"{API}cases/?{query}").json()["results"]] == ids
    assert len(api.get(f"{API}export.jsonl?{query}").getvalue().splitlines()) == len(ids)
    page = browser_as().get(f"/projects/items/cases/?{query}")
    assert (sorted(listed(page)), page.context["page"].total) == (ids, len(ids))
