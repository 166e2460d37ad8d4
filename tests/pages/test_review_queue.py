from tests.builders import store
from tests.pages.reading import case_url, links_of, text_of
from tests.pages.reviewing import decide, doubtful, hidden_fields, press, signed_in, start
from verdicts.models import Role, User
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.review.flags_and_assignments import assign_cases

QUEUE = "/projects/claims/queue/"


def test_looking_at_the_queue_or_a_case_takes_no_lease(claims):
    case, ana = store(claims, doubtful("a"), doubtful("b")), signed_in("ana", claims)
    assert "2 cases wait for you" in text_of(ana.get(QUEUE))
    ana.get(case_url(case))
    assert not claims.cases.filter(lease_holder__isnull=False).exists()


def test_one_post_decides_and_lands_on_the_next_case_until_all_are_done(claims):
    store(claims, doubtful("a"), doubtful("b"))
    second = press(start(signed_in("ana", claims), claims), "decide-case", confirm="SUPPORTED")
    assert "Reviewed a: Supported." in text_of(second)
    assert claims.cases.get(lease_holder__username="ana") == second.context["case"]
    assert "All done" in text_of(press(second, "decide-case", confirm="SUPPORTED"))


def test_a_case_that_was_opened_from_the_list_stays_open_once_decided(claims):
    case = store(claims, doubtful("a"), doubtful("b"))
    assert decide(signed_in("ana", claims), case, confirm="SUPPORTED").context["case"] == case


def test_a_held_case_says_who_has_it(claims):
    case, ben = store(claims, doubtful()), signed_in("ben", claims)
    start(signed_in("ana", claims), claims)
    assert "1 held by others" in text_of(start(ben, claims))
    assert "ana is reviewing this case now" in text_of(ben.get(case_url(case)))


def test_a_skipped_case_keeps_its_note_and_can_be_brought_back(claims):
    store(claims, doubtful())
    ana = signed_in("ana", claims)
    assert "1 skipped by you" in text_of(press(start(ana, claims), "skip-case", note="Not my field"))
    assert "Comment by ana Not my field" in text_of(start(ana, claims, bring_back=""))


def test_an_escalated_case_goes_to_a_lead_with_its_reason(claims):
    case, ana = store(claims, doubtful()), signed_in("ana", claims)
    page = start(ana, claims)
    assert "Say what the lead should look at." in text_of(press(page, "escalate-case"))
    assert "1 for a lead" in text_of(press(page, "escalate-case", note="Legal risk"))
    assert "Confirm Supported" not in text_of(ana.get(case_url(case)))
    refused = press(page, "decide-case", confirm="SUPPORTED", note="Mine")
    assert (refused.status_code, refused.context["panel"].draft.note) == (403, "Mine")
    assert "Escalated by ana Legal risk" in text_of(start(signed_in("lee", claims, Role.LEAD), claims))


def test_an_empty_queue_accounts_for_every_other_case(claims):
    set_policy(project=claims, settings={"second_review": True}, by=None)
    ana, ben = signed_in("ana", claims), signed_in("ben", claims)
    decide(ana, store(claims, doubtful("a")), confirm="SUPPORTED")
    assigned, user = store(claims, doubtful("b")), User.objects.get(username="ben")
    assign_cases(project=claims, cases=claims.cases.filter(pk=assigned.pk), to=user, by=user)
    store(claims, doubtful("c"), decide=False)
    text = text_of(ana.get(QUEUE))
    for reason in ("1 awaiting another reviewer", "1 assigned to others", "1 still being aggregated"):
        assert reason in text
    assert "Assigned to ben by ben" in text_of(ben.get(case_url(assigned)))


def test_back_walks_through_earlier_decisions_without_looping(claims):
    ana = signed_in("ana", claims)
    first, second, third = (store(claims, doubtful(name, text=name)) for name in "abc")
    for case, note in ((first, ""), (second, ""), (first, "Checked again.")):
        decide(ana, case, confirm="SUPPORTED", note=note)
    assert case_url(first) in links_of(ana.get(case_url(third)))
    assert case_url(second) in links_of(ana.get(case_url(first)))
    assert case_url(first) not in links_of(ana.get(case_url(second)))


def test_a_lease_is_taken_refused_to_others_and_released(claims):
    case, ana, ben = store(claims, doubtful()), signed_in("ana", claims), signed_in("ben", claims)
    url, fields = case_url(case, "lease-case"), hidden_fields(ana.get(case_url(case)))
    assert ana.post(url, fields).json() == {"warning": ""}
    ben.post(url, {"release": ""})
    assert ben.post(url, fields).json() == {"warning": "ana is reviewing this case now."}
    ana.post(url, {"release": ""})
    assert ben.post(url, fields).json() == {"warning": ""}


def test_a_renewal_that_arrives_after_the_decision_takes_no_lease(claims):
    case, ana = store(claims, doubtful()), signed_in("ana", claims)
    page = start(ana, claims)
    press(page, "decide-case", confirm="SUPPORTED")
    ana.post(case_url(case, "lease-case"), hidden_fields(page))
    assert not claims.cases.get().is_leased


def test_a_viewer_has_no_queue_and_no_controls(claims):
    case, viewer = store(claims, doubtful()), signed_in("vic", claims, Role.VIEWER)
    page = viewer.get(case_url(case))
    assert "Too few passages" in text_of(page)
    assert 'id="decision"' not in page.text
    actions = ("decide-case", "skip-case", "escalate-case", "comment-on-case", "lease-case")
    assert {viewer.post(url).status_code for url in (QUEUE, *(case_url(case, name) for name in actions))} == {
        403
    }


def test_a_page_that_has_left_neither_ends_a_newer_hold_nor_takes_the_case_again(claims):
    case, ana = store(claims, doubtful()), signed_in("ana", claims)
    seen, older, newer = hidden_fields(ana.get(case_url(case))), "a" * 32, "b" * 32

    def is_leased_after(page, **fields):
        ana.post(case_url(case, "lease-case"), seen | {"page": page} | fields)
        return claims.cases.get().is_leased

    assert is_leased_after(newer)
    assert is_leased_after(older, release="")
    assert not is_leased_after(newer, release="")
    assert not is_leased_after(newer)
