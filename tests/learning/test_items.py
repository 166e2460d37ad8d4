from random import Random

import pytest

from aggregation import Policy, aggregate
from aggregation.learning.evaluation import evaluate, score_policy
from aggregation.learning.fitting import fit
from aggregation.learning.model import parse_model
from aggregation.learning.softmax import Spreads
from tests.builders import store
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.learning.worlds import examples


def learned(cases, max_error=None, **settings):
    model = fit(examples(cases), Policy(**settings), max_error=max_error).model
    return Policy(strategy="learned", model=parse_model(model.model_dump(mode="json")), **settings)


def item(*labels):
    return {"votes": [{"source": f"j{place}", "label": label} for place, label in enumerate(labels)]}


def respelled(cases):
    chance = Random(0)
    for case in cases:
        spell = chance.choice([str.upper, str.title, " {} ".format])
        votes = [vote | {"label": spell(vote["label"])} for vote in case["votes"]]
        yield case | {"gold": chance.choice([str.upper, str])(case["gold"]), "votes": votes}


def test_the_spelling_of_a_label_changes_nothing_that_is_learned_or_measured():
    clean = learned(worlds.items(200))

    assert learned(respelled(worlds.items(200))).model == clean.model
    shouted, plain = (aggregate(item(*each), clean) for each in (["YES", "No"], ["yes", "no"]))
    assert (shouted["verdict"], shouted["probability"]) == ("YES", plain["probability"])
    messy, tidy = (
        score_policy(examples(each), clean) for each in (respelled(worlds.items(99)), worlds.items(99))
    )
    assert (messy["macro_f1"], len(messy["confusion"])) == (tidy["macro_f1"], 2)


def test_it_learns_that_a_judge_is_worth_hearing_on_one_label_only():
    cases = list(worlds.items(600, skills=(0.6,) * 3, labels=("spam", "fine", "abuse")))
    for case in cases:
        case["votes"][0]["label"] = "abuse" if case["gold"] == "abuse" else "fine"
    policy = learned(cases)

    assert aggregate(item("abuse", "spam", "spam"), policy)["verdict"] == "abuse"
    assert aggregate(item("fine", "spam", "spam"), policy)["verdict"] == "spam"


def test_a_label_that_it_never_saw_can_win():
    result = aggregate(item("maybe", "maybe", "maybe", "maybe", "no"), learned(worlds.items(200)))

    assert result["verdict"] == "maybe"


def test_without_a_list_unanimous_judges_may_still_be_wrong():
    result = aggregate(item("yes", "yes"), learned(worlds.items(600, skills=(0.6, 0.6))))

    assert result["probability"] == pytest.approx(0.36 / 0.52, abs=0.07)


def test_on_a_scale_it_finds_the_grade_between_the_votes():
    chance = Random(0)
    grades = [chance.randint(1, 7) for _ in range(400)]
    cases = [
        item(*(str(grade + chance.choice([-1, 1])) for _ in range(4)))
        | {"id": str(place), "gold": str(grade)}
        for place, grade in enumerate(grades)
    ]
    policy = learned(cases, labels=list("012345678"), ordered=True)

    assert aggregate(item("3", "5", "3", "5"), policy)["verdict"] == "4"


def test_it_reads_confidences():
    cases = list(worlds.items(400, skills=(0.6,) * 3))
    for case in cases:
        for vote in case["votes"]:
            vote["confidence"] = 0.9 if vote["label"] == case["gold"] else 0.6

    assert score_policy(examples(cases[200:]), learned(cases[:200]))["accuracy"] > 0.9


def test_a_hundred_labels():
    world = {"labels": [f"topic: {number}" for number in range(100)], "skills": (0.9, 0.3, 0.3)}

    policy = learned(worlds.items(150, **world), labels=world["labels"])
    score = score_policy(examples(worlds.items(200, seed=1, **world)), policy)

    assert score["accuracy"] > 0.85
    assert score["calibration_error"] < 0.1


def test_one_fit_at_a_given_prior():
    cases = examples(worlds.items(200))

    alike, apart = (fit(cases, Policy(), spreads=Spreads(1.0, each)).model for each in (0.0, 10.0))

    assert not alike.sources
    assert max(apart.sources, key=lambda source: apart.sources[source]["vote"]) == "j0"


def test_an_evaluation_names_the_labels_and_the_items_without_a_verdict():
    report = evaluate(examples(worlds.items(100)), Policy())

    scores = {each["strategy"]: each for each in report["strategies"]}
    assert list(scores["majority_vote"]["confusion"]["yes"]) == ["no", "yes"]
    assert sum(sum(row.values()) for row in scores["unanimous"]["confusion"].values()) == 100
    assert scores["learned"]["macro_f1"] > scores["majority_vote"]["macro_f1"]


def test_the_desk_fits_items_and_keeps_their_budget(items, api, browser_as):
    project, client = items, browser_as()
    change(project, learning=True, audit_rate=0.0, gold_is_random=True, max_error=0.2)
    store(project, *respelled(worlds.items(300)))
    work(project)
    routes = "/api/v1/projects/items/"

    proposal = api.get(routes + "learning/").json()["proposal"]
    adopted = api.post(routes + "learning/adopt/", {"proposal": proposal["id"]}).json()
    api.get(routes + "quality/")
    work(project)

    assert adopted["budget"]["threshold"] is not None
    assert api.get(routes + "quality/").json()["random"]["strategy"] == "learned"
    assert "Learned in detail" in client.get("/projects/items/quality/").content.decode()
