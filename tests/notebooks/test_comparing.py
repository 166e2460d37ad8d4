import json
from random import Random

import pytest
from django.core.management import CommandError

from aggregation import InvalidInput, aggregate_many, compare
from tests.builders import item, make_person, make_project, question, store
from tests.learning import worlds
from tests.learning.commands import run
from tests.notebooks.frames import JUDGES, LIBRARIES, wide_rows
from tests.pages.reading import text_of
from verdicts.models import Hold, Membership, Role
from verdicts.usecases.review.decisions import review_case

A = [
    item("same", "x", gold="x"),
    item("fixed", "y", gold="x"),
    item("broken", "x", gold="x"),
    item("open", "x"),
    item("only-a", "x"),
]
B = [item("open", "y"), item("broken", "y"), item("fixed", "x"), item("same", "X")]
FLIPS = [("broken", "broken"), ("fixed", "fixed"), ("open", "unlabelled")]


def flips(found):
    return [(each["id"], each["outcome"]) for each in found["flipped"]]


def test_runs_are_compared_on_shared_ids_and_the_gold_of_one_serves_both():
    found = compare(A, B)

    assert (found["cases"], found["labelled"], found["a"]["unshared"], found["b"]["unshared"]) == (4, 3, 1, 0)
    assert (found["a"]["correct"], found["b"]["correct"], found["difference"], found["finding"]) == (
        2,
        2,
        0,
        "unclear",
    )
    assert flips(found) == FLIPS
    assert "B fixes 1 and breaks 1." in found._repr_html_()


def test_the_paired_interval_covers_the_true_difference_and_is_narrower_than_either_accuracys():
    def runs(seed):
        chance = Random(seed)
        # A is right in 70%, and B in 75%. They differ in 9% of the cases.
        said = chance.choices(["xx", "yy", "yx", "xy"], [68, 23, 7, 2], k=100)
        return [
            [{"id": n, "gold": "x", "votes": [pair[side]]} for n, pair in enumerate(said)] for side in (0, 1)
        ]

    found = [compare(*runs(seed)) for seed in range(150)]

    assert sum(each["interval"][0] <= 0.05 <= each["interval"][1] for each in found) >= 137
    widths = [[high - low for low, high in (each["interval"], each["a"]["interval"])] for each in found]
    assert sum(paired < alone for paired, alone in widths) > 140


@pytest.mark.parametrize("frame", LIBRARIES)
def test_two_policies_or_their_results_compare_alike(frame):
    table, trusting = frame(wide_rows(worlds.items(200))), {"source_weights": {"j0": 9}}

    found = compare(table, policy_b=trusting, judgment_columns=JUDGES)

    assert found["finding"] == "better"
    assert compare(table, policy=trusting, policy_b={}, judgment_columns=JUDGES)["finding"] == "worse"
    assert (
        compare(*(aggregate_many(table, each, judgment_columns=JUDGES) for each in (None, trusting))) == found
    )


def test_answers_that_are_spelled_differently_did_not_flip():
    found = compare(
        [question("q", "0.5", gold="1/2"), question("r", 1, gold=2)],
        [question("q", "1/2"), question("r", "2.0")],
    )

    assert (flips(found), found["b"]["correct"]) == ([("r", "fixed")], 2)


def test_ids_that_may_mean_different_cases_are_pointed_out():
    found = compare([item("i", "x", gold="x")], [item("i", "y", gold="y", text="Another")])

    assert found["labelled"] == 0
    assert ["different texts" in found["notes"][0], "labels differ" in found["notes"][1]] == [True, True]


@pytest.mark.parametrize(
    ("other", "told"),
    [
        (None, "nothing to compare with"),
        ([item("z")], "share no id"),
        ([question("same")], "the other of questions"),
    ],
)
def test_what_cannot_be_compared_says_why(other, told):
    with pytest.raises(InvalidInput, match=told):
        compare(A, other)


def test_the_command_compares_files_policies_and_printed_results(tmp_path):
    a, b, results = (tmp_path / name for name in ("a.jsonl", "b.jsonl", "results.jsonl"))
    for path, cases in ((a, A), (b, B)):
        path.write_text("\n".join(map(json.dumps, cases)))
    results.write_text(run("aggregate", b)[0])

    assert json.loads(run("compare", a, b, "--json")[0]) == compare(A, B)
    assert flips(json.loads(run("compare", a, results, "--json")[0])) == FLIPS
    assert "The verdict differs in 0 of the 5" in run("compare", a, "--strategy-b", "unanimous")[0]
    b.write_text('{"id": "x", "votes": [{}]}')
    with pytest.raises(CommandError, match=r"b.jsonl: line 1, case 'x', votes\[0\].label"):
        run("compare", a, b)


@pytest.fixture
def second(items):
    store(items, *A)
    store(second := make_project("second", "item"), *B)
    return second


def test_two_projects_compare_as_their_cases_do(second, api):
    assert api.get("/api/v1/projects/items/compare/?other=second").json() == compare(A, B)


def test_a_decision_is_a_label_only_where_neither_project_has_gold(second, api):
    lead = make_person("lead")
    for name in ("open", "broken"):
        review_case(case=second.cases.get(external_id=name), by=lead, verdict="y")

    found = api.get("/api/v1/projects/items/compare/?other=second").json()

    assert flips(found) == [("broken", "broken"), ("fixed", "fixed"), ("open", "fixed")]
    assert found["notes"][0].startswith("A reviewer's decision is the label of 1 case.")


def test_the_page_shows_no_hidden_verdict_and_no_strangers_project(items, second, client):
    client.force_login(analyst := make_person("ana", items))
    assert client.get("/projects/items/compare/?other=second").status_code == 404
    assert "Second" not in text_of(client.get("/projects/items/compare/"))
    Membership.objects.create(project=second, user=analyst, role=Role.VIEWER)
    second.cases.filter(external_id="open").update(is_audited=True, holds=(Hold.AUDIT,))

    page = text_of(client.get("/projects/items/compare/?other=second"))

    assert "The verdict differs in 2 of the 3 shared cases. “Second” fixes 1 and breaks 1." in page
    assert "Left out as pending, failed or in an audit: 1 shared case." in page


def test_a_project_with_other_ids_or_of_another_kind_is_refused(items, questions, api):
    store(items, *A)
    make_project("empty", "item")

    for other, told in (
        ("empty", "has no id that this project has"),
        ("questions", "another project of items"),
    ):
        reply = api.get(f"/api/v1/projects/items/compare/?other={other}")
        assert (reply.status_code, told in reply.json()["detail"]) == (400, True)
