from tests.builders import claim, question, store
from tests.pages.reading import case_url, text_of
from verdicts.models import Role, Status
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.work.aggregating import decide_all


def test_one_weak_passage_does_not_read_as_certainty(browser_as, claims):
    case = store(claims, claim(evidence=[{"label": "entailment", "confidence": 0.51}]))
    text = text_of(browser_as(claims).get(case_url(case)))
    assert "Share of weight 100%" in text
    assert "1 counted passage. Not a probability." in text
    assert "Thin evidence. Too few passages were counted" in text
    assert "Probability" not in text


def test_a_broken_consensus_is_not_blamed_on_unsure_models(browser_as, claims):
    set_policy(project=claims, settings={"strategy": "strict_consensus"}, by=None)
    case = store(claims, claim("c", "entailment", "contradiction"))
    assert "0% The strategy reached no verdict" in text_of(browser_as(claims).get(case_url(case)))


def test_a_score_is_not_shown_as_a_percentage(browser_as, questions):
    set_policy(project=questions, settings={"strategy": "best_of_n"}, by=None)
    case = store(
        questions, question(candidates=[{"answer": "1", "score": 0.9}, {"answer": "2", "score": 0.2}])
    )
    assert "Best score 0.90" in text_of(browser_as(questions).get(case_url(case)))


def test_a_conflict_is_warned_of_beside_the_breakdown_and_explanation(browser_as, claims):
    case = store(claims, claim("c", "entailment", "entailment", "contradiction", gold="REFUTED"))
    text = text_of(browser_as(claims).get(case_url(case)))
    assert "Conflict. The passages disagree" in text
    assert text.lower().count("conflict") == 1
    assert "Supported 67% 2 votes Refuted 33% 1 vote" in text
    assert "3 passages were counted. A surer passage weighs more, and the heaviest side wins." in text
    assert "Differs from gold" in text


def test_a_result_names_its_policy_when_another_is_in_force(browser_as, claims):
    case = store(claims, claim())
    set_policy(project=claims, settings={"strategy": "majority_vote"}, by=None)
    assert "Version 1 (version 2 is now in force)" in text_of(browser_as(claims).get(case_url(case)))


def test_a_failed_case_shows_its_failure_and_its_judgments(browser_as, questions, monkeypatch):
    monkeypatch.setattr("verdicts.usecases.work.aggregating.aggregate_case", lambda *_: 1 / 0)
    text = text_of(browser_as(questions).get(case_url(store(questions, question()))))
    assert "could not be aggregated" in text
    assert "ZeroDivisionError" in text
    assert "Not counted yet 3 candidates" in text


def test_an_earlier_verdict_is_marked_as_such_while_the_case_is_pending(browser_as, questions):
    store(questions, question())
    case = store(questions, question("q-1", 7), replace=True, decide=False)
    text = text_of(browser_as(questions).get(case_url(case)))
    assert "from before the latest change" in text
    assert "Not counted yet 1 candidate" in text


def test_a_poll_gets_no_page_until_the_case_is_decided(browser_as, claims):
    client, url = browser_as(claims), case_url(store(claims, claim(), decide=False))
    assert client.get(url, headers={"HX-Trigger": "poller"}).status_code == 204
    decide_all()
    assert "Supported" in text_of(client.get(url, headers={"HX-Trigger": "poller"}))


def test_flagging_sends_the_case_to_review_and_says_who_and_why(browser_as, claims):
    case = store(claims, claim())
    response = browser_as(claims).post(case_url(case, "flag-case"), {"note": "Satire?"}, follow=True)
    case.refresh_from_db()
    assert case.status == Status.NEEDS_REVIEW
    assert text_of(response).count("Flagged by analyst Satire?") == 2


def test_a_flag_needs_a_reason(browser_as, claims):
    case, client = store(claims, claim()), browser_as(claims)
    response = client.post(case_url(case, "flag-case"), {"note": "  "})
    assert response.status_code == 400
    assert "Say what the reviewer should look at." in text_of(response)
    assert client.get(case_url(case, "flag-case")).url == case_url(case)
    assert not case.events.filter(kind="flagged").exists()


def test_a_viewer_cannot_flag(browser_as, claims):
    case, client = store(claims, claim()), browser_as(claims, Role.VIEWER)
    assert "Flag for review" not in text_of(client.get(case_url(case)))
    response = client.post(case_url(case, "flag-case"), {"note": "x"})
    assert response.status_code == 403
    assert "yours is viewer" in text_of(response)
