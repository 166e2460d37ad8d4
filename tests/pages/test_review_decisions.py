import pytest

from tests.builders import claim, question, store
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import decide, doubtful, press, signed_in
from verdicts.models import Role, User
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.review import edits
from verdicts.usecases.work.aggregating import decide_all


def assert_kept(page, choice, note):
    assert f"{note}</textarea>" in page.text
    assert " checked" in page.text.split(f'value="{choice}"')[1].split(">")[0]


def test_overruling_needs_a_note_and_then_stands_beside_the_machine(claims):
    refused = decide(signed_in("ana", claims), store(claims, doubtful()), choice="verdict:REFUTED")
    assert refused.status_code == 400
    assert "why you overrule" in text_of(refused)
    assert_kept(refused, "verdict:REFUTED", "")
    text = text_of(press(refused, "decide-case", choice="verdict:REFUTED", note="It opened in 1933."))
    assert "Refuted Final verdict, by ana" in text
    assert "The machine says Supported" in text


def test_a_correction_replaces_the_decision_and_both_stay_in_the_history(claims):
    page = decide(signed_in("ana", claims), store(claims, doubtful()), confirm="SUPPORTED")
    text = text_of(press(page, "decide-case", choice="verdict:UNCERTAIN", note="Too hasty"))
    assert claims.cases.get().final_verdict == "UNCERTAIN"
    assert "Reviewed by ana: Supported" in text
    assert "Reviewed by ana: Uncertain overruling the machine Too hasty" in text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Which?\nA. Red\r\nB. <i>Green\nC. Blue", "1 B <i>Green 2 A Red 0"),
        ("Which?\n(A) Red\n  B) Green", "1 B Green 2 A Red 0"),
        ("An example:\nA. One\nB. Two\nWhich?\nA. Red\nB. Green", "1 B 2 A 0"),
        ("A. Lincoln wrote which?", "1 B 2 A 0"),
    ],
)
def test_a_letter_is_offered_with_its_option_if_the_question_lists_them_once(questions, text, shown):
    case = store(questions, question("q", "B", "B", "A", text=text, answer_type="choice"))
    assert f"the right answer {shown}" in text_of(signed_in("ana", questions).get(case_url(case)))


def test_a_rating_word_can_be_chosen(claims):
    set_policy(project=claims, settings={"ratings": {"Mostly true": "SUPPORTED"}}, by=None)
    page = decide(signed_in("ana", claims), store(claims, doubtful()), choice="rating:Mostly true")
    assert "Mostly true Supported Final verdict" in text_of(page)


@pytest.mark.parametrize(
    ("fields", "shown"),
    [({"choice": "answer:7"}, "7"), ({"answer": " 41 "}, "41"), ({"choice": "none"}, "No right answer")],
)
def test_a_question_takes_a_listed_answer_a_typed_one_or_none(questions, fields, shown):
    case = store(questions, question("q", 42, 42, 7))
    page = decide(signed_in("ana", questions), case, note="Worked it out", **fields)
    assert f"{shown} Final verdict" in text_of(page)


@pytest.mark.parametrize("fields", [{}, {"choice": "typed"}, {"choice": "answer:"}])
def test_choosing_nothing_is_not_taken_for_no_right_answer(questions, fields):
    page = decide(signed_in("ana", questions), store(questions, question()), note="Hm", **fields)
    assert page.status_code == 400
    assert questions.cases.get().review is None


@pytest.mark.parametrize("fields", [{"revision": ""}, {"revision": "9" * 5000}, {"choice": "verdict:\0?"}])
def test_a_mangled_form_is_refused(claims, fields):
    form = {"choice": "verdict:SUPPORTED"} | fields
    assert "Not saved." in text_of(decide(signed_in("ana", claims), store(claims, doubtful()), **form))


def test_a_submit_on_an_earlier_revision_is_refused_and_can_be_sent_again(claims):
    page = signed_in("ana", claims).get(case_url(store(claims, doubtful())))
    store(claims, claim("c-1", "neutral"), replace=True)
    entered = {"choice": "verdict:REFUTED", "note": "A long thought"}
    refused = press(page, "decide-case", **entered)
    assert refused.status_code == 409
    assert_kept(refused, **entered)
    press(refused, "decide-case", **entered)
    assert claims.cases.get().final_verdict == "REFUTED"


def test_a_page_drawn_while_pending_cannot_decide_the_result_that_it_never_showed(claims):
    store(claims, doubtful())
    case = store(claims, claim("c-1", "neutral"), replace=True, decide=False)
    page = signed_in("ana", claims).get(case_url(case))
    decide_all()
    assert press(page, "decide-case", confirm="SUPPORTED", note="Fine").status_code == 409


def test_an_answer_that_the_case_no_longer_lists_is_kept_as_typed(questions):
    page = signed_in("ana", questions).get(case_url(store(questions, question("q", 42, 42, 7))))
    store(questions, question("q", 1), replace=True)
    refused = press(page, "decide-case", choice="answer:7", note="Seven")
    assert_kept(refused, "typed", "Seven")
    assert 'name="answer" value="7"' in " ".join(refused.text.split())


@pytest.mark.parametrize(
    ("action", "said"), [("lease-case", "ben is reviewing"), ("decide-case", "ben has reviewed")]
)
def test_a_submit_is_refused_when_someone_else_came_first(claims, action, said):
    case = store(claims, doubtful())
    page = signed_in("ana", claims).get(case_url(case))
    signed_in("ben", claims).post(case_url(case, action), {"revision": 1, "confirm": "SUPPORTED"})
    refused = press(page, "decide-case", choice="verdict:REFUTED", note="Mine")
    assert (refused.status_code, claims.cases.get().final_verdict) == (409, "SUPPORTED")
    assert said in text_of(refused)
    assert_kept(refused, "verdict:REFUTED", "Mine")


def test_sending_a_form_twice_records_one_review(claims):
    case = store(claims, doubtful())
    page = signed_in("ana", claims).get(case_url(case))
    for _ in range(2):
        press(page, "decide-case", confirm="SUPPORTED")
    assert case.reviews.count() == 1


def test_a_first_review_is_hidden_until_the_second_and_a_lead_sees_both(claims):
    set_policy(project=claims, settings={"second_review": True}, by=None)
    case, ben, lee = store(claims, doubtful()), signed_in("ben", claims), signed_in("lee", claims, Role.LEAD)
    before = text_of(ben.get(case_url(case))).count("Refuted")
    own = decide(signed_in("ana", claims), case, choice="verdict:REFUTED", note="Secret doubt")
    assert "You said Refuted" in text_of(own)
    for client in (ben, lee, signed_in("vic", claims, Role.VIEWER)):
        page = client.get(case_url(case))
        assert "hidden until the second review" in page.text
        assert "Secret doubt" not in page.text
        assert "overruling" not in page.text
        assert text_of(page).count("Refuted") <= before
    assert "so a lead decides" in text_of(decide(ben, case, confirm="SUPPORTED", note="Looks right"))
    assert "ana Refuted Secret doubt ben Supported Looks right" in text_of(lee.get(case_url(case)))


def test_a_reopened_case_says_what_changed(claims):
    ana, case = signed_in("ana", claims), store(claims, doubtful())
    decide(ana, case, confirm="SUPPORTED")
    store(claims, claim("c-1", "contradiction"), replace=True)
    text = text_of(ana.get(case_url(case)))
    assert "changed from “Supported” to “Refuted”, which differs from the decision, “Supported”" in text
    assert "Supported Final verdict" in text


def test_a_decision_does_not_carry_over_to_another_text(claims, api):
    ana, case = signed_in("ana", claims), store(claims, doubtful())
    seen = decide(ana, case, confirm="SUPPORTED")
    store(claims, doubtful() | {"text": "The bridge never opened."}, replace=True)

    assert press(seen, "decide-case", confirm="SUPPORTED").status_code == 409
    text = text_of(ana.get(case_url(case)))
    assert "Its text was replaced after it was decided" in text
    assert "Its text had been “The bridge opened in 1932.”" in text
    stats = api.get("/api/v1/projects/claims/stats/").json()
    assert (stats["needs_review"], stats["reviewed"]) == (1, 0)

    decide(ana, case, choice="verdict:REFUTED", note="It did open")
    assert claims.cases.get().status == "reviewed"


def test_the_history_tells_of_edits_in_words(questions):
    ana, case = signed_in("ana", questions), store(questions, question("q", 42, 42, 7))
    who, key = {"case": case, "by": User.objects.get(username="ana")}, case.candidates.first().key
    edits.merge_answers(answer="7", into="42", **who)
    edits.separate_answer(answer="7", **who)
    edits.leave_out(key=key, reason="A copy", **who)
    edits.count_again(key=key, **who)
    text = text_of(ana.get(case_url(case)))
    assert "Answer “7” merged into “42” by ana" in text
    assert "Answer “7” separated again by ana" in text
    assert "left out by ana A copy" in text
    assert "counted again by ana" in text


def test_markup_in_a_decision_stays_text(questions):
    ana, case, markup = signed_in("ana", questions), store(questions, question()), '"></textarea><blink>'
    refused = decide(ana, case, answer=markup, note=markup, revision=7)
    for page in (refused, decide(ana, case, answer=markup, note=markup)):
        assert "<blink" not in page.text
        assert "&lt;blink&gt;" in page.text
