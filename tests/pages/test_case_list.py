import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import claim, question, store
from tests.pages.reading import links_of, listed, text_of
from verdicts.usecases.review.flags_and_assignments import flag_case

LIST = "/projects/claims/cases/"


@pytest.fixture
def analyst(browser_as, claims):
    client = browser_as(claims)
    first = store(claims, claim("b-sure", text="The Straße is long."))
    store(claims, claim("c-split", "entailment", "contradiction"))
    store(claims, claim("a-leaning", "contradiction", "contradiction", "contradiction", "neutral"))
    store(claims, claim("d-waiting"), decide=False)
    flag_case(case=first, reason="Look again.", by=claims.memberships.get().user)
    return client


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("verdict=REFUTED", ["a-leaning"]),
        ("status=pending", ["d-waiting"]),
        ("flag=tie", ["c-split"]),
        ("flag=flagged", ["b-sure"]),
        ("has_conflict=true", ["c-split"]),
        ("q=STRASSE", ["b-sure"]),
        ("id=c-split", ["c-split"]),
        ("status=needs_review&verdict=SUPPORTED", ["b-sure"]),
    ],
)
def test_filters_come_from_the_url(analyst, query, ids):
    assert listed(analyst.get(f"{LIST}?{query}")) == ids


@pytest.mark.parametrize(
    ("sort", "initials"),
    [
        ("", "dacb"),
        ("oldest", "bcad"),
        ("id", "abcd"),
        ("confidence", "cabd"),
        ("-confidence", "bacd"),
        ("changed", "bdac"),
    ],
)
def test_cases_are_sorted(analyst, sort, initials):
    assert "".join(id[0] for id in listed(analyst.get(LIST, {"sort": sort}))) == initials


@pytest.mark.parametrize("query", [{"status": "nope"}, {"sort": "text"}, {"q": "a\0b"}, {"q": "x" * 201}])
def test_a_bad_value_is_named_and_can_be_removed(analyst, query):
    response = analyst.get(LIST, query)
    assert response.status_code == 400
    assert f"{next(iter(query))}: " in text_of(response)
    assert "Remove it" in text_of(response)
    assert listed(response) == []


def test_no_match_is_told_apart_from_no_cases(browser_as, claims):
    client = browser_as(claims)
    assert "No claims yet" in text_of(client.get(LIST))
    store(claims, claim())
    assert "No case matches" in text_of(client.get(LIST, {"q": "zebra"}))


def test_paging_keeps_the_filters_and_forgives_a_bad_number(browser_as, claims):
    store(claims, *(claim(f"c-{number}") for number in range(52)))
    client = browser_as(claims)
    assert "?sort=oldest&page=2" in links_of(client.get(LIST, {"sort": "oldest", "page": "x"}))
    assert listed(client.get(LIST, {"sort": "oldest", "page": "9" * 30})) == ["c-50", "c-51"]


@pytest.mark.parametrize("path", ["/", "/projects/claims/", LIST])
def test_more_cases_take_no_more_queries(analyst, claims, path, django_assert_num_queries):
    with CaptureQueriesContext(connection) as few:
        analyst.get(path)
    count = len(few)
    store(claims, *(claim(f"more-{number}", "neutral") for number in range(40)))
    with django_assert_num_queries(count):
        analyst.get(path)


def test_every_figure_of_the_overview_links_to_as_many_cases(analyst):
    overview = analyst.get("/projects/claims/")
    for name, figures in {"status": "statuses", "verdict": "verdicts"}.items():
        assert overview.context[figures]
        for figure in overview.context[figures]:
            assert (link := f"{LIST}?{name}={figure.name}") in links_of(overview)
            assert len(listed(analyst.get(link))) == figure.count


def test_an_answer_on_the_overview_links_to_its_questions(browser_as, questions):
    store(questions, question("a", candidates=[{"answer": "Rock & roll"}]), question("b"))
    client = browser_as(questions)
    link = next(link for link in links_of(client.get("/projects/questions/")) if "verdict=R" in link)
    assert listed(client.get(link)) == ["a"]
