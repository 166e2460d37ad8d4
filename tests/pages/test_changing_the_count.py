import pytest

from tests.builders import claim, question, store, video
from tests.pages.reading import case_url, text_of
from verdicts.models import Case, Role
from verdicts.usecases.work.aggregating import decide_all


@pytest.fixture
def person(browser_as):
    return browser_as()


def change(person, case, route, **fields):
    back = f"{case_url(case)}?history=1"
    if case.project.desk_kind.has_media:
        back += f"&frame={fields['key']}#timeline"
    assert person.post(f"{case_url(case, route)}?history=1", fields).url == back
    decide_all()
    return Case.objects.get(pk=case.pk)


def test_a_judgment_is_left_out_with_a_reason_and_counted_again(person, claims):
    case = store(claims, claim("c", "entailment", "contradiction"))
    assert change(person, case, "case-leave-out", key="0", reason="Satire").verdict == "REFUTED"
    assert "Count again Left out by an analyst. Satire" in text_of(person.get(case_url(case)))
    assert change(person, case, "case-count-again", key="0").verdict == case.verdict


def test_a_refused_change_says_why_and_keeps_the_reason(person, claims):
    case = store(claims, claim())
    response = person.post(case_url(case, "case-leave-out"), {"key": "gone", "reason": "Satire"})
    assert response.status_code == 400
    assert "has no judgment 'gone'" in text_of(response)
    assert "Satire</textarea>" in response.text


def test_a_viewer_is_offered_no_change_and_can_make_none(browser_as, questions):
    case, viewer = store(questions, question("q", 1, 2)), browser_as(questions, Role.VIEWER)
    assert "row-action" not in viewer.get(case_url(case)).text
    for route in ("case-leave-out", "case-count-again", "case-merge", "case-separate", "case-upload"):
        assert viewer.post(case_url(case, route)).status_code == 403


def test_merged_answers_say_so_and_can_be_separated(person, questions):
    case = store(questions, question("q", 1, 1, 2, 3, 3, 3, 4))
    change(person, case, "case-merge", answer="6", into="2")
    assert change(person, case, "case-merge", answer="2", into="0").verdict == "1"
    assert person.get(case_url(case)).context["judgments"]["groups"][0].merged == ["4", "2"]
    assert "An analyst merged 2 into this answer." in text_of(person.get(case_url(case)))
    assert change(person, case, "case-separate", answer="2").verdict == "3"


def test_copies_of_a_passage_name_their_original(person, claims):
    texts = ["It opened in 1932.", " it OPENED\nin 1932.", "It opened in 1933.", "", ""]
    evidence = [{"label": "entailment", "text": text, "source": f"s{n}"} for n, text in enumerate(texts)]
    evidence[1]["label"] = "contradiction"
    page = text_of(person.get(case_url(store(claims, claim(evidence=evidence)))))
    assert page.count("Copy of") == page.count("repeated 1 time") == 1
    assert "Copy of passage 0 from s0, which was judged entailment" in page


def test_other_strategies_use_the_same_edits_and_mark_their_disagreement(person, videos):
    case = store(videos, video("v", 0.1, 0.1, 0.1, 0.9))
    page = text_of(person.get(case_url(case, "case-alternatives")))
    assert "2 of 4 other strategies would differ" in page
    assert "Any positive Differs AI-generated Mean confidence 90%" in page
    change(person, case, "case-leave-out", key=case.frames.get(index=3).key, reason="Glare")
    assert "differ" not in text_of(person.get(case_url(case, "case-alternatives")))


def test_a_strategy_that_lacks_scores_is_not_said_to_disagree(person, questions):
    page = text_of(person.get(case_url(store(questions, question()), "case-alternatives")))
    assert "differ" not in page
    assert "Cannot run: no scores" in page
