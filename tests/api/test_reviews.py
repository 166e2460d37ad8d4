import pytest

from tests.builders import claim, question, store, url_of
from verdicts.models import Review, Role
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.work.aggregating import decide_all

SPLIT = ("supports", "supports", "refutes")


def review(api, url, verdict, **fields):
    return api.post(f"{url}reviews/", {"verdict": verdict} | fields)


def standing(api, url):
    case = api.get(url).json()
    return case["status"], case["final_verdict"], case["review_reasons"]


@pytest.fixture
def url(claims):
    return url_of(store(claims, claim("c", "supports")))


def test_a_review_records_who_decided_what_they_saw_and_why_it_was_queued(api, url):
    case = review(api, url, "supported", revision=1).json()
    assert (case["status"], case["review"]["by"], case["review"]["overrules"]) == (
        "reviewed",
        "pipeline",
        False,
    )
    stored = Review.objects.get()
    assert (stored.result.revision, stored.reasons) == (1, ("thin_evidence",))


def test_overruling_needs_a_note_and_leaves_the_result_alone(api, url):
    assert review(api, url, "REFUTED", note=" ").json()["errors"][0]["path"] == "note"
    case = review(api, url, "REFUTED", note="The archive says 1931").json()
    assert (case["final_verdict"], case["result"]["verdict"]) == ("REFUTED", "SUPPORTED")
    assert api.get("/api/v1/projects/claims/stats/").json()["verdicts"]["REFUTED"] == 1


@pytest.mark.parametrize("body", [{}, {"verdict": None}, {"verdict": "AUTHENTIC"}])
def test_a_claim_needs_one_of_its_verdicts(api, url, body):
    assert api.post(f"{url}reviews/", body).json()["errors"][0]["path"] == "verdict"


def test_a_decision_on_an_old_revision_or_on_no_result_is_refused(api, claims, url):
    store(claims, claim("c", *SPLIT))
    assert review(api, url, "SUPPORTED", revision=1).status_code == 409
    assert review(api, url_of(store(claims, claim("new"), decide=False)), "SUPPORTED").status_code == 409
    store(claims, claim("c", *SPLIT, "neutral"), decide=False)
    assert review(api, url, "SUPPORTED", revision=3).status_code == 409
    assert not Review.objects.exists()


def test_a_correction_is_added_to_the_history(api, url):
    review(api, url, "SUPPORTED")
    api.post(f"{url}comments/", {"text": "On second thoughts"})
    review(api, url, "UNCERTAIN", note="One passage is too little")
    case = api.get(url).json()
    assert [entry["kind"] for entry in case["history"]] == [
        "received",
        "result",
        "review",
        "commented",
        "review",
    ]
    assert case["final_verdict"] == "UNCERTAIN"


def test_a_rating_word_stands_for_its_verdict(api, claims, url):
    set_policy(project=claims, settings={"ratings": {"Missing context": "uncertain"}}, by=None)
    for body in ({"verdict": "missing context"}, {"rating": "Missing context"}):
        decided = api.post(f"{url}reviews/", body | {"note": "Only half of it"}).json()["review"]
        assert (decided["verdict"], decided["rating"]) == ("UNCERTAIN", "Missing context")
    for rating in ("Partly true", "Missing context"):
        assert review(api, url, "SUPPORTED", rating=rating).json()["errors"][0]["path"] == "rating"


@pytest.mark.parametrize(
    ("written", "final", "overrules"), [("$1,200.00", "1200", False), (7, "7", True), (None, None, True)]
)
def test_an_answer_is_read_as_the_candidates_were(api, questions, written, final, overrules):
    case = review(api, url_of(store(questions, question("q", 1200))), written, note="Checked").json()
    assert (case["final_verdict"], case["review"]["overrules"]) == (final, overrules)


def test_a_case_reopens_when_the_machine_changes_its_mind_against_the_reviewer(api, claims, url):
    review(api, url, "SUPPORTED")
    store(claims, claim("c", "supports", "refutes", "refutes"))
    assert standing(api, url) == ("needs_review", "SUPPORTED", ["reopened"])
    [reopened] = [entry for entry in api.get(url).json()["history"] if entry["kind"] == "reopened"]
    assert reopened["details"] == {"was": "SUPPORTED", "now": "REFUTED", "decided": "SUPPORTED"}
    review(api, url, "REFUTED")
    assert standing(api, url) == ("reviewed", "REFUTED", [])


@pytest.mark.parametrize(
    "labels", [SPLIT, ("supports", "refutes", "refutes")], ids=["unchanged", "comes round"]
)
def test_an_overruled_case_stays_closed_unless_the_machine_says_something_new(api, claims, url, labels):
    review(api, url, "REFUTED", note="The archive says 1931")
    store(claims, claim("c", *labels))
    assert standing(api, url) == ("reviewed", "REFUTED", [])


def test_a_new_policy_reopens_but_never_overwrites(api, claims):
    url = url_of(store(claims, claim("c", *SPLIT)))
    review(api, url, "SUPPORTED")
    api.put("/api/v1/projects/claims/policy/", {"strategy": "strict_consensus"})
    api.post("/api/v1/projects/claims/aggregate-again/")
    decide_all()
    assert standing(api, url) == ("needs_review", "SUPPORTED", ["reopened"])


class TestSecondReview:
    @pytest.fixture(autouse=True)
    def desk(self, api_as, claims, url):
        set_policy(project=claims, settings={"second_review": True}, by=None)
        self.first, self.second = (api_as(claims, Role.ANALYST, name) for name in ("first", "second"))
        review(self.first, url, "UNCERTAIN", note="A private hunch")
        review(self.first, url, "REFUTED", note="A private reason")

    def test_the_first_review_is_hidden_from_everyone_else_and_does_not_stand_yet(self, api, url):
        assert standing(api, url)[:2] == ("needs_review", "SUPPORTED")
        assert "private" in self.first.get(url).content.decode()
        for reader in (self.second, api):
            reviews = [entry for entry in reader.get(url).json()["history"] if entry["kind"] == "review"]
            assert [(entry["note"], entry["details"].get("verdict")) for entry in reviews] == [("", None)] * 2

    def test_it_goes_to_someone_else(self):
        route = "/api/v1/projects/claims/queue/next/"
        assert (self.first.post(route).status_code, self.second.post(route).status_code) == (204, 200)

    def test_agreement_settles_it_and_shows_both(self, url):
        review(self.second, url, "REFUTED", note="Wrong year")
        assert standing(self.second, url) == ("reviewed", "REFUTED", [])
        assert "private" in self.second.get(url).content.decode()

    def test_disagreement_goes_to_a_lead(self, api, url):
        assert "disagreement" in review(self.second, url, "SUPPORTED").json()["review_reasons"]
        assert review(self.first, url, "SUPPORTED").status_code == 403
        review(api, url, "REFUTED", note="The first reviewer is right")
        assert standing(api, url) == ("reviewed", "REFUTED", [])

    def test_escalating_shows_the_first_review_only_to_a_lead(self, api, url):
        self.second.post(f"{url}escalate/", {"reason": "Unsure"})
        assert "private" not in self.second.get(url).content.decode()
        assert "private" in api.get(url).content.decode()
        review(api, url, "SUPPORTED")
        assert standing(api, url) == ("reviewed", "SUPPORTED", [])


def test_two_ratings_for_one_verdict_are_a_disagreement_and_can_be_filtered(api_as, claims):
    ratings = {"Partly true": "UNCERTAIN", "Missing context": "UNCERTAIN"}
    set_policy(project=claims, settings={"second_review": True, "ratings": ratings}, by=None)
    url, lead = url_of(store(claims, claim())) + "reviews/", api_as(claims, name="lead")

    replies = [api_as(claims, Role.ANALYST).post(url, {"rating": word, "note": "Seen"}) for word in ratings]
    lead.post(url, {"rating": "Partly true", "note": "Settled"})

    assert replies[1].json()["review_reasons"] == ["disagreement"]
    found = [
        lead.get("/api/v1/projects/claims/cases/", {"rating": word}).json()["results"] for word in ratings
    ]
    assert list(map(len, found)) == [1, 0]
