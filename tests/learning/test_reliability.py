import json
from random import Random

import pytest
from django.core.management import CommandError

from aggregation import InvalidInput, Policy, aggregate
from aggregation.learning.evaluation import score_policy
from aggregation.learning.fitting import fit
from aggregation.learning.grid import Grid
from aggregation.learning.model import parse_model
from aggregation.learning.unlabelled import fit_unlabelled
from aggregation.parsing import parse_case
from benchmarks.panels import SHAPES, accuracy, invent
from tests.builders import make_project, store
from tests.importing.files import exported, lines, run_import
from tests.learning import worlds
from tests.learning.commands import run
from tests.learning.desk import change, work
from tests.pages.reading import case_url
from verdicts.models import Project

API = "/api/v1/projects/items/"
SKILLS = (0.9, 0.9, 0.85, 0.5, 0.5, 0.5, 0.5)


def weighed(cases, **settings):
    parsed = [parse_case(each) if isinstance(each, dict) else each for each in cases]
    model = fit_unlabelled(Grid(parsed, Policy(**settings)))
    return Policy(strategy="reliability", model=parse_model(model.model_dump(mode="json")), **settings)


def item(**labels):
    return {"votes": [{"source": source, "label": label} for source, label in labels.items()]}


def of_kind(kind, case):
    """The votes of an item, as the judgments of another kind."""
    field, labels = {
        "item": ("votes", {"yes": "yes", "no": "no"}),
        "claim": ("evidence", {"yes": "supported", "no": "refuted"}),
        "video": ("frames", {"yes": "fake", "no": "real"}),
        "question": ("candidates", {"yes": "1", "no": "2"}),
    }[kind]
    said = "answer" if kind == "question" else "label"
    judgments = [{"source": vote["source"], said: labels[vote["label"]]} for vote in case["votes"]]
    return {"id": case["id"], "gold": labels[case["gold"]], field: judgments}


@pytest.mark.parametrize("kind", ["item", "claim", "video", "question"])
def test_for_every_kind_it_beats_the_vote_and_claims_no_probability(kind):
    cases = [of_kind(kind, case) for case in worlds.items(300, skills=SKILLS)]
    policy, examples = weighed(worlds.without_gold(cases)), worlds.examples(cases)

    assert score_policy(examples, policy)["accuracy"] > score_policy(examples, Policy())["accuracy"] + 0.05
    result = aggregate(cases[0], policy)
    assert (result["strategy"], result["probability"], policy.budget) == ("reliability", None, None)


@pytest.mark.parametrize("shape", SHAPES)
def test_on_panels_of_other_shapes_it_is_not_much_worse_than_the_vote(shape):
    cases = list(invent(100, **SHAPES[shape]))

    assert accuracy(cases, weighed(cases)) > accuracy(cases, Policy()) - 0.02


def test_copies_share_one_voice_and_a_looser_bloc_is_named():
    copies, loose = (
        weighed(invent(0, [0.8] * 5, bloc=(4, 0.6, each))).model.unlabelled for each in (1, 0.85)
    )

    assert copies.copies == [sorted(loose.bloc)] == [["j5", "j6", "j7", "j8"]]


def test_excellent_judges_are_not_taken_for_copies():
    assert weighed(invent(0, [0.985] * 3 + [0.6] * 3)).model.unlabelled.copies == []


def test_neither_gold_nor_order_changes_the_model():
    cases = list(worlds.items(100, skills=SKILLS))
    shuffled = [case | {"gold": "no", "votes": Random(0).sample(case["votes"], 7)} for case in cases[::-1]]

    assert weighed(cases) == weighed(shuffled)


def test_a_verdict_that_overrules_the_vote_goes_to_a_person():
    policy = weighed(worlds.items(300, skills=SKILLS))

    result = aggregate(item(j0="yes", j3="no", j4="no", j5="no", j6="no"), policy)

    assert (result["verdict"], result["confidence"], result["confidence_basis"]) == ("yes", 0.2, "vote_share")
    assert result["review_reasons"] == ["low_confidence"]
    assert "overrules the majority" in result["explanation"]


def test_new_sources_and_labels_get_a_plain_vote_and_source_weights_still_count():
    policy, case = weighed(worlds.items(100, skills=SKILLS)), item(a="red", b="blue", c="blue")

    assert aggregate(case, policy)["verdict"] == "blue"
    assert aggregate(case, policy.model_copy(update={"source_weights": {"a": 3.0}}))["verdict"] == "red"


def test_a_strategy_never_runs_on_the_other_ones_model():
    cases = list(worlds.items(50))
    models = {"learned": weighed(cases).model, "reliability": fit(worlds.examples(cases), Policy()).model}

    for strategy, model in models.items():
        result = aggregate(cases[0], Policy(strategy=strategy, model=model))
        assert (result["strategy"], result["fallback_from"]) == ("majority_vote", strategy)


def test_no_budget_can_be_written_into_its_model():
    data = weighed(worlds.items(50)).model.model_dump() | {"budget": {"max_error": 0.1, "threshold": 0.5}}

    with pytest.raises(InvalidInput, match="no error budget"):
        parse_model(data)


def test_the_commands_fit_it_and_apply_it(write, tmp_path):
    path, model = write(worlds.items(100, skills=SKILLS)), tmp_path / "model.json"

    _, said = run("fit", path, "--unlabelled", "--out", model)
    results = map(json.loads, run("aggregate", path, "--model", model)[0].splitlines())

    assert "fifty labels usually does better" in said
    assert {(each["strategy"], each["probability"]) for each in results} == {("reliability", None)}


@pytest.mark.parametrize(
    ("cases", "flags", "message"),
    [
        (list(worlds.items(50, skills=(0.8, 0.8))), [], "takes 3 named sources.*2 sources"),
        (list(worlds.claims(50)), [], "0 sources"),
        (list(worlds.items(50)), ["--max-error", "5%"], "needs labels"),
    ],
)
def test_what_it_cannot_do_is_refused(write, tmp_path, cases, flags, message):
    with pytest.raises(CommandError, match=message):
        run("fit", write(cases), "--unlabelled", "--out", tmp_path / "model.json", *flags)


def test_the_desk_proposes_it_and_a_lead_adopts_it_and_rolls_it_back(items, api, browser_as):
    change(items, learning=True, audit_rate=0.0)
    store(items, *worlds.without_gold(worlds.items(60, skills=SKILLS)))
    work(items)
    client = browser_as()

    offer = api.get(API + "learning/").json()["proposal"]
    assert offer["advice"] in client.get("/projects/items/quality/").content.decode()
    replies = [api.post(API + "learning/adopt/", {"proposal": offer["id"]}) for _ in range(2)]
    case = store(Project.objects.get(), item(j0="yes", j1="yes", j3="no") | {"id": "new"})
    work(items)

    assert (offer["strategy"], [each.status_code for each in replies]) == ("reliability", [200, 409])
    assert case.latest_result.data["strategy"] == "reliability"
    assert "agreement with the others" in client.get(case_url(case)).content.decode()
    assert api.get(API + "learning/").json()["proposal"] is None
    api.post(API + "learning/roll-back/")
    assert Project.objects.get().policy.rules.strategy == "majority_vote"


def test_its_model_survives_an_export_and_a_restore(items):
    policy = weighed(worlds.items(100, skills=SKILLS))
    change(items, strategy="reliability", model=policy.model.model_dump(mode="json"))
    case, copy = store(items, item(j0="yes", j3="no", j4="no") | {"id": "a"}), make_project("copy", "item")

    run_import(copy, lines(*exported(items)))

    restored = copy.cases.get().latest_result
    assert (restored.data, restored.policy.rules.model) == (case.latest_result.data, policy.model)


def test_a_dismissed_model_stays_away_and_labels_bring_a_learned_one(items, api):
    change(items, learning=True, audit_rate=0.0)
    store(items, *worlds.without_gold(worlds.items(40)))
    work(items)

    api.post(API + "learning/dismiss/", {"proposal": api.get(API + "learning/").json()["proposal"]["id"]})
    work(items)
    assert api.get(API + "learning/").json()["proposal"] is None
    store(items, *worlds.items(60, prefix="labelled"))
    work(items)
    assert api.get(API + "learning/").json()["proposal"]["strategy"] == "learned"


def test_choosing_the_strategy_is_enough_and_the_desk_says_why_it_has_no_model(items, api):
    change(items, strategy="reliability")
    store(items, *worlds.items(60, skills=(0.8, 0.8)))
    work(items)
    assert "takes 3 named sources" in api.get(API + "learning/").json()["too_few_labels"]

    store(items, *worlds.items(60, prefix="more"))
    work(items)
    offer = api.get(API + "learning/").json()["proposal"]
    assert offer["comparison"]["proposed"]["strategy"] == "reliability"
