import json

import pytest

from aggregation import Policy
from aggregation.learning.evaluation import score_policy
from aggregation.learning.examples import is_held_out
from aggregation.learning.grid import Grid
from aggregation.learning.panel import assess_panel
from aggregation.parsing import parse_case
from tests.builders import make_project, store
from tests.learning import worlds
from tests.learning.commands import run
from tests.learning.desk import change, work
from verdicts.models import Project, Role
from verdicts.usecases.work.aggregating import decide_all

PAGE = "/projects/items/judges/"


def assess(cases, **settings):
    return assess_panel(Grid(map(parse_case, cases), Policy(**settings)))


def table(gold="", **judges):
    """A letter a case, with a dot for none."""
    for place, said in enumerate(zip(*judges.values(), strict=True)):
        votes = [{"source": name, "label": one} for name, one in zip(judges, said, strict=True) if one != "."]
        yield {"id": str(place), "votes": votes} | ({"gold": gold[place]} if gold else {})


def by_source(report):
    return {each["source"]: each for each in report["judges"]}


def measured(project, api):
    route = f"/api/v1/projects/{project.slug}/judges/"
    api.get(route)
    work(project)
    return api.get(route).json()


@pytest.mark.parametrize(("ordered", "alpha"), [(False, 0.743), (True, 0.815)])
def test_alpha_is_that_of_krippendorffs_own_example(ordered, alpha):
    cases = table(a="123321412...", b="1233224125.3", c=".3332342251.", d="12332441251.")

    assert assess(cases, ordered=ordered)["alpha"] == pytest.approx(alpha, abs=5e-4)


def test_a_judges_figures_by_hand():
    report = assess(table("yyyynnnn", kind="yyyyyynn", right="yyyynnnn", away="nY......"))

    kind = by_source(report)["kind"]
    assert list(by_source(report)) == ["right", "kind", "away"]
    assert (kind["accuracy"], kind["kappa"], kind["agreement"]) == (0.75, 0.5, 0.7)
    assert kind["lean"] == {"label": "y", "given": 0.75, "true": 0.5}
    assert kind["confusion"] == {"n": {"n": 2, "y": 2}, "y": {"y": 4}}
    assert by_source(report)["away"]["confusion"] == {"y": {"n": 1, "y": 1}}


def test_the_vote_without_a_judge_is_the_engines():
    cases = list(worlds.items(100, labels="abc"))

    for judge in assess(cases)["judges"]:
        policy = Policy(source_weights={judge["source"]: 0})
        assert judge["accuracy_without"] == score_policy(worlds.examples(cases), policy)["accuracy"]


def test_near_copies_are_found_but_not_two_judges_that_always_say_yes():
    report = assess(table(a="yn" * 30, b="yn" * 29 + "yy", c="yynn" * 15, d="y" * 60, e="y" * 60))

    assert report["near_copies"] == [{"sources": ["a", "b"], "agreement": pytest.approx(59 / 60)}]


def test_it_says_when_one_judge_is_enough_and_when_all_are_needed():
    one, three = (assess(worlds.items(600, skills=each)) for each in ((0.97, 0.6, 0.6, 0.6), (0.8,) * 3))

    assert [each["finding"] for each in one["subset"]["against"]] == ["better", "as_good"]
    assert one["summary"][0].startswith("“j0” alone is right on")
    assert three["summary"][0].startswith("No smaller panel did as well as all 3 judges")


def test_the_subset_is_judged_on_labels_that_did_not_pick_it():
    cases = list(worlds.items(200, skills=(0.7,) * 5))
    for case in cases:
        wrong = {"yes": "no", "no": "yes"}[case["gold"]]
        case["votes"].append({"source": "lucky", "label": wrong if is_held_out(case["id"]) else case["gold"]})

    subset = assess(cases)["subset"]

    assert (subset["sources"], subset["accuracy"], subset["against"][0]["finding"]) == (["lucky"], 0, "worse")


def test_a_list_that_is_cut_says_so():
    cases = [{"id": str(n), "votes": [{"source": f"s{n}", "label": "a"}]} for n in range(100)]

    report = assess(cases)

    assert len(report["judges"]) + report["unlisted"] == 100
    assert f"The other {report['unlisted']} are each in at most 1 case" in report["notes"][0]
    assert len(assess(worlds.items(10, skills=[0.7] * 60))["judges"]) == 60


@pytest.mark.parametrize("gold", [{}, {"gold": "a"}])
def test_cases_in_which_nobody_takes_a_side(gold):
    report = assess(
        {"id": str(n), "votes": [{"source": each, "error": "late"} for each in "ab"], **gold}
        for n in range(60)
    )

    assert [(each["cases"], each["decided"], each["accuracy"]) for each in report["judges"]] == [
        (60, 0, None)
    ] * 2


def test_evaluate_needs_no_gold_and_prints_what_the_json_holds(write):
    path = write(worlds.without_gold(worlds.items(30)))

    (text, said), panel = run("evaluate", path), json.loads(run("evaluate", path, "--json")[0])["panel"]

    assert "No case has gold" in said
    assert f"alpha: {panel['alpha']:.3f}" in text
    assert all(f"{judge['agreement']:.1%}" in text for judge in panel["judges"])
    assert "Confusion matrix of j4" in run("evaluate", write(worlds.items(30)), "--matrices")[0]


@pytest.mark.parametrize("kind", ["claim", "video", "question", "item"])
def test_every_kind_has_the_page_and_the_route(kind, api, browser_as):
    project, client = make_project(f"{kind}s", kind), browser_as()
    page, cases = f"/projects/{kind}s/judges/", list(getattr(worlds, f"{kind}s")(60))
    assert "No judges to compare yet" in client.get(page).content.decode()
    store(project, *cases)

    found = measured(project, api)["panel"]

    assert found == assess(cases)
    best = found["judges"][0]
    shown = client.get(page, {"judge": best["source"]}).content.decode()
    assert f"It is right on {best['correct']} of {best['labelled']} labels" in shown


def test_a_case_under_audit_plays_no_part(items, api):
    change(items, learning=True, audit_rate=0.5)
    store(items, *worlds.items(40))

    panel = measured(items, api)["panel"]

    assert 0 < panel["labelled"] == panel["cases"] == items.cases.filter(is_audited=False).count() < 40


def test_a_lead_previews_a_drop_makes_it_and_takes_it_back(items, api, browser_as):
    store(items, *worlds.items(80, skills=(0.99, 0.5, 0.5)))
    measured(items, api)
    client = browser_as(items, Role.LEAD)
    address = f"{PAGE}drop/?{client.get(PAGE).context['spare_query']}"

    shown = client.get(address)
    changed = shown.context["preview"].changed
    assert "thin evidence" in shown.content.decode()
    before = dict(items.cases.values_list("pk", "verdict"))
    assert Project.objects.get().policy.version == 1
    client.post(address, {"version": 1, "aggregate": ""})
    decide_all()

    assert 0 < changed == len(before.items() - set(items.cases.values_list("pk", "verdict")))
    assert [each["is_dropped"] for each in measured(items, api)["panel"]["judges"]] == [False, True, True]
    assert "was saved by" in client.post(address, {"version": 1}, follow=True).content.decode()
    client.post(f"{PAGE}drop/?source=j1&again", {"version": 2})
    assert Project.objects.get().policy.rules.source_weights == {"j2": 0}


@pytest.mark.parametrize(
    ("query", "message"),
    [("source=j0&source=j1", "leave no judge"), ("source=%00x", "is not one of"), ("", "Name a judge")],
)
def test_a_drop_that_makes_no_sense_is_refused(items, browser_as, query, message):
    store(items, *worlds.items(3, skills=(0.9, 0.9)))

    reply = browser_as().post(f"{PAGE}drop/?{query}", {"version": 1}, follow=True)

    assert (message in reply.content.decode(), Project.objects.get().policy.version) == (True, 1)


def test_names_stay_text(items, api, browser_as):
    name, client = "<i>a&source=b", browser_as()
    store(items, *table("yn" * 30, **{name: "yn" * 30, "b": "yn" * 30, "c": "y" * 60}))
    measured(items, api)

    page = client.get(PAGE, {"judge": name})
    dropping = client.get(f"{PAGE}drop/?{page.context['shown'].query}")

    assert dropping.context["sources"] == [name]
    assert "<i>a" not in page.content.decode() + dropping.content.decode()


def test_labels_on_every_case_need_no_warning_that_they_are_not_random(items, api, browser_as):
    lead, cases = browser_as(), list(worlds.items(30))
    store(items, *cases[1:])
    measured(items, api)
    assert "not known to be a random sample" not in lead.get(PAGE).text
    store(items, *worlds.without_gold(cases[:1]))
    items.jobs.all().delete()
    measured(items, api)
    assert "not known to be a random sample" in lead.get(PAGE).text
