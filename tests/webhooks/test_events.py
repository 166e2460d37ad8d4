import pytest

from tests.builders import claim, make_person, question, store, url_of, video
from tests.pages.reading import case_url
from tests.webhooks.receiver import recorded, subscribe
from verdicts.models import Delivery, VerificationResult
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import comment_on, flag_case
from verdicts.usecases.review.queue import lease_next, skip_case
from verdicts.usecases.webhooks.messages import announce
from verdicts.usecases.work import aggregating
from verdicts.usecases.work.aggregating import decide_batch


@pytest.fixture
def ana(claims):
    subscribe(claims)
    return make_person("ana", claims)


def told():
    return [(each["type"], each["data"]["final_verdict"]) for each in recorded()]


def test_a_message_says_of_a_case_what_the_api_says(claims, ana, api):
    case = review_case(case=store(claims, claim("é-1")), by=ana, verdict="REFUTED", note="The date is wrong.")
    shown, data = api.get(url_of(case)).json(), recorded()[-1]["data"]
    assert data.pop("result").items() <= shown["result"].items()
    links = {"url": f"http://desk.test{url_of(case)}", "page": f"http://desk.test{case_url(case)}"}
    same = ("id", "status", "revision", "final_verdict", "review_reasons", "review")
    assert data == {"project": "claims", **links, **{name: shown[name] for name in same}}


def test_links_use_the_public_url_once_there_is_one(claims, ana, settings):
    settings.PUBLIC_URL = "https://desk.example.org"
    case = store(claims, claim())
    assert recorded()[0]["data"]["page"] == f"https://desk.example.org{case_url(case)}"


def test_each_new_result_is_told_once(claims, ana):
    store(claims, claim("a"))
    store(claims, claim("a"))
    store(claims, claim("a", "entailment", "entailment", "entailment"))
    assert [(each["type"], each["data"]["revision"]) for each in recorded()] == [
        ("case.decided", 1),
        ("case.decided", 2),
    ]


def test_a_flag_is_told_but_not_a_second_flag_a_comment_a_lease_or_a_skip(claims, ana):
    case = store(claims, claim())
    flag_case(case=case, reason="Look.", by=ana)
    flag_case(case=case, reason="Look again.", by=ana)
    comment_on(case=case, text="Hm.", by=ana)
    skip_case(case=lease_next(project=claims, user=ana), by=ana)
    assert told() == [("case.decided", "SUPPORTED"), ("case.needs_review", "SUPPORTED")]


def test_a_decision_and_its_correction_are_both_told(claims, ana):
    case = store(claims, claim())
    review_case(case=case, by=ana, verdict="SUPPORTED")
    review_case(case=case, by=ana, verdict="REFUTED", note="I misread it.")
    assert told()[1:] == [("case.reviewed", "SUPPORTED"), ("case.reviewed", "REFUTED")]


def test_a_first_review_stays_blind_until_the_second(claims, ana):
    set_policy(project=claims, settings={"second_review": True}, by=None)
    case = review_case(case=store(claims, claim()), by=ana, verdict="REFUTED", note="A private doubt.")
    assert told()[1:] == [("case.needs_review", "SUPPORTED")]
    assert not any(word in Delivery.objects.last().body for word in ("REFUTED", "private doubt", '"ana"'))
    review_case(case=case, by=make_person("ben", claims), verdict="REFUTED", note="Wrong.")
    assert told()[2:] == [("case.reviewed", "REFUTED")]


def test_a_webhook_hears_only_its_own_project_and_events(claims, videos):
    subscribe(claims, events=["case.needs_review"])
    store(videos, video("v", 0.5), decide=False)
    store(claims, claim("sure"), claim("doubtful", "neutral"), decide=False)
    while decide_batch():
        pass
    assert [each["data"]["id"] for each in recorded()] == ["doubtful"]


def test_a_long_answer_makes_a_small_message(questions):
    subscribe(questions)
    store(questions, question("q", *["word " * 10_000] * 3))
    assert len(Delivery.objects.get().body.encode()) < 20_000


def test_a_result_and_its_message_are_stored_together_or_not_at_all(claims, ana, monkeypatch):
    def announce_and_die(cases):
        announce(cases)
        raise SystemExit

    store(claims, claim(), decide=False)
    monkeypatch.setattr(aggregating, "announce", announce_and_die)
    with pytest.raises(SystemExit):
        decide_batch()
    assert (VerificationResult.objects.count(), Delivery.objects.count()) == (0, 0)


def test_a_batch_costs_one_query_without_webhooks_and_three_with_them(claims, django_assert_num_queries):
    store(claims, *(claim(f"c-{number}") for number in range(40)))
    cases = list(claims.cases.without_texts())
    with django_assert_num_queries(1):
        announce(cases)
    subscribe(claims)
    subscribe(claims)
    with django_assert_num_queries(3):
        announce(cases)
    assert Delivery.objects.values("message_id").distinct().count() == 80
