import pytest

from tests.builders import claim, store
from verdicts.models import Case
from verdicts.usecases.work.aggregating import decide_all

PROJECTS = "/api/v1/projects/"
POLICY = f"{PROJECTS}claims/policy/"


def test_a_new_project_has_its_kinds_default_policy(api):
    assert api.post(PROJECTS, {"slug": "clips", "name": "Clips", "kind": "video"}).status_code == 201
    assert [each["name"] for each in api.get(PROJECTS).json()["results"]] == ["Clips"]
    policy = api.get(f"{PROJECTS}clips/policy/").json()
    assert (policy["version"], policy["strategy"], policy["min_confidence"]) == (1, "majority_vote", 0)


@pytest.mark.parametrize(
    ("fields", "status", "path"),
    [({"slug": "claims"}, 409, "slug"), ({"slug": "a b"}, 400, "slug"), ({"kind": "audio"}, 400, "kind")],
)
def test_a_bad_project_is_refused(api, claims, fields, status, path):
    refused = api.post(PROJECTS, {"slug": "new", "kind": "claim"} | fields)
    assert (refused.status_code, refused.json()["errors"][0]["path"]) == (status, path)


def test_each_change_of_policy_is_a_new_version_and_no_change_is_none(api, claims):
    changed = api.put(POLICY, api.get(POLICY).json() | {"strategy": "majority_vote"}).json()
    assert (changed["version"], changed["strategy"], changed["created_by"]) == (
        2,
        "majority_vote",
        "pipeline",
    )
    assert api.put(POLICY, changed).json()["version"] == 2


@pytest.mark.parametrize(
    "policy", [{"strategy": "best_of_n"}, {"min_confidence": 2}, {"min_confidense": 0.2}]
)
def test_a_bad_policy_names_its_field(api, claims, policy):
    assert api.put(POLICY, policy).json()["errors"][0]["path"] == next(iter(policy))


def test_stored_cases_take_a_new_policy_only_on_request_and_keep_their_old_results(api, claims):
    url = f"{PROJECTS}claims/cases/{store(claims, claim('c', 'supports', 'supports', 'refutes')).pk}/"
    api.put(POLICY, {"strategy": "strict_consensus"})
    decide_all()
    assert api.get(url).json()["final_verdict"] == "SUPPORTED"
    assert api.post(f"{PROJECTS}claims/aggregate-again/").json() == {"cases": 1}
    decide_all()
    results = [entry["details"] for entry in api.get(url).json()["history"] if entry["kind"] == "result"]
    assert [(each["policy_version"], each["result"]["verdict"]) for each in results] == [
        (1, "SUPPORTED"),
        (2, "UNCERTAIN"),
    ]


def test_aggregate_takes_a_projects_policy_or_a_strategy_and_stores_nothing(api, claims):
    api.put(POLICY, {"strategy": "strict_consensus"})
    queries = ("", "project=claims", "strategy=majority_vote")
    used = [api.post(f"/api/v1/aggregate/?{query}", claim()).json()["strategy"] for query in queries]
    assert used == ["weighted_vote", "strict_consensus", "majority_vote"]
    assert not Case.objects.exists()
