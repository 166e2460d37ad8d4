import pytest

from tests.builders import claim, question, store

CASES = "/api/v1/projects/claims/cases/"


@pytest.fixture
def stored(api, claims):
    store(claims, claim("agreed", text="ÉCOLE opens 100% late"), claim("split", "supports", "refutes"))
    flagged = store(claims, claim("a/b 1", evidence=[{"label": "refutes", "source": "wire"}] * 2))
    store(claims, claim("waiting"), decide=False)
    api.post(f"{CASES}{flagged.pk}/flag/", {"reason": "Looks wrong"})


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({}, ["agreed", "split", "a/b 1", "waiting"]),
        ({"id": "a/b 1"}, ["a/b 1"]),
        ({"verdict": "supported"}, ["agreed"]),
        ({"status": "pending"}, ["waiting"]),
        ({"status": "needs_review"}, ["split", "a/b 1"]),
        ({"flag": "tie"}, ["split"]),
        ({"flag": "flagged"}, ["a/b 1"]),
        ({"has_conflict": "true"}, ["split"]),
        ({"has_conflict": "false", "status": "needs_review"}, ["a/b 1"]),
        ({"source": "wire"}, ["a/b 1"]),
        ({"q": "late école"}, ["agreed"]),
        ({"q": "%"}, ["agreed"]),
        ({"q": "SPLI"}, ["split"]),
    ],
)
def test_filters(api, stored, query, ids):
    assert [case["id"] for case in api.get(CASES, query).json()["results"]] == ids


@pytest.mark.parametrize(
    "query",
    [
        {"status": "done"},
        {"has_conflict": "maybe"},
        {"q": "a\x00"},
        {"cursor": "x"},
        {"statuss": "failed"},
        {"page": 2},
    ],
)
def test_a_bad_filter_is_refused_rather_than_ignored(api, claims, query):
    refused = api.get(CASES, query)
    assert (refused.status_code, refused.json()["errors"][0]["path"]) == (400, *query)


def test_an_answer_is_found_by_any_spelling(api, questions):
    store(questions, question("q-1", "$1,200"), question("q-2", 5))
    assert [
        case["id"] for case in api.get("/api/v1/projects/questions/cases/?verdict=1,200.0").json()["results"]
    ] == ["q-1"]


def test_following_next_gives_every_case_once_in_a_fixed_number_of_queries(
    api, claims, django_assert_num_queries
):
    store(claims, *(claim(number) for number in range(7)))
    ids, link = [], f"{CASES}?page_size=3&verdict=SUPPORTED"
    while link:
        with django_assert_num_queries(4):
            page = api.get(link).json()
        ids += [case["id"] for case in page["results"]]
        link = page["next"]
    assert ids == list("0123456")


def test_stats_count_by_status_verdict_and_flag(api, stored):
    stats = api.get("/api/v1/projects/claims/stats/").json()
    assert [stats[name] for name in ("total", "pending", "decided", "needs_review")] == [4, 1, 1, 2]
    assert stats["verdicts"] == {"SUPPORTED": 1, "REFUTED": 1, "UNCERTAIN": 1}
    assert (stats["flags"]["conflict"], stats["flags"]["flagged"]) == (1, 1)
