import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from aggregation.signing.progress import lot_of
from benchmarks.piles import OTHER, wrong_share
from tests.builders import make_person, make_project, store, url_of
from tests.importing.files import exported, lines, run_import
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import press, signed_in, start
from tests.signing.desk import CASES, TRUTH, begin, review
from verdicts.models import Project, Role, SignOff
from verdicts.tasks import HANDLERS
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.stats import project_stats
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import flag_case
from verdicts.usecases.review.queue import escalate_case, lease_next, skip_case
from verdicts.usecases.signing import starting, teaching
from verdicts.usecases.signing.advancing import advance
from verdicts.usecases.signing.closing import close
from verdicts.usecases.store.case_counts import recount
from verdicts.usecases.work.aggregating import decide_all
from verdicts.usecases.work.jobs import run_next_job

pytestmark = pytest.mark.usefixtures("one_seed")

API = "/api/v1/projects/items/"


@pytest.fixture
def lead(items):
    store(items, *CASES)
    return make_person("lead", items, Role.LEAD)


def is_sampling(sign_off):
    return sign_off.batch.filter(role="sample", finding="right").count() >= 3


def called(project):
    return project.cases.filter(turn__isnull=False).order_by("turn")


def test_a_key_signs_off_a_batch_over_rest(api, items, lead, django_capture_on_commit_callbacks):
    opened = api.post(f"{API}sign-offs/", {"max_error": 0.15})
    assert (opened.status_code, opened.json()["state"], opened.json()["seed"]) == (201, "open", None)
    assert api.post(f"{API}sign-offs/", {"max_error": 0.15}).status_code == 409
    reviews = 0
    while (record := api.get(opened.json()["url"]).json())["state"] == "open":
        work(items)
        if (served := api.post(f"{API}queue/next/")).status_code == 200:
            case = served.json()
            assert (case["result"], case["final_verdict"]) == (None, None)
            with django_capture_on_commit_callbacks(execute=True):
                api.post(f"{case['url']}reviews/", {"verdict": TRUTH[case["id"]]})
            reviews += 1
    final = dict(items.cases.values_list("external_id", "final_verdict"))
    assert (record["state"], record["cases"], record["reviewed"]) == ("signed", 200, reviews)
    assert reviews < 130
    assert wrong_share(final, TRUTH) <= record["error_bound"] <= 0.15
    assert record["sample"] == sorted(record["sample"], key=lambda id_: lot_of(record["seed"], id_)) != []
    assert api.post(f"{API}queue/next/").status_code == 204
    table = api.get(f"{record['url']}verdicts.csv").getvalue().decode("utf-8-sig")
    assert {row["id"]: row["verdict"] for row in csv.DictReader(io.StringIO(table))} == final
    unseen = items.cases.filter(review=None)[0]
    assert api.get(url_of(unseen)).json()["final_verdict"] == unseen.signed_verdict
    counts = project_stats(items)
    recount(items)
    assert project_stats(items) == counts


def test_a_lead_starts_one_with_a_button_and_ends_at_its_record(
    items, lead, django_capture_on_commit_callbacks
):
    browser = signed_in("ana", items, Role.LEAD)
    page = browser.post("/projects/items/sign-offs/", {"limit": "15"}, follow=True)
    assert "Reviews to go, about" in text_of(page)
    while SignOff.objects.get().is_open:
        work(items)
        if "panel" in (page := start(browser, items)).context:
            assert "Sign-off. Decide for yourself" in text_of(page)
            press(page, "decide-case", choice=f"verdict:{TRUTH[page.context['case'].external_id]}")
        advance(items)
    address = f"/projects/items/sign-offs/{SignOff.objects.get().pk}/"
    for each in (address, f"{address}record.html"):
        assert "With 90% confidence, at most" in text_of(browser.get(each))
    assert "Final verdict, from a sign-off" in text_of(
        browser.get(case_url(items.cases.filter(review=None)[0]))
    )


@pytest.mark.parametrize(
    ("kind", "world"), [("claim", worlds.claims), ("video", worlds.videos), ("question", worlds.questions)]
)
def test_every_kind_can_be_signed(db, kind, world):
    project, cases = make_project("other", kind), list(world(70))
    store(project, *worlds.without_gold(cases))
    begin(project, lead := make_person("lead"), 0.25)
    assert review(project, lead, truth={case["id"]: case["gold"] for case in cases}).state == "signed"
    assert set(project.cases.values_list("status", flat=True)) == {"decided", "reviewed"}


def test_filters_pick_the_batch_and_a_slip_is_refused(api, items, lead):
    assert "verdcit" in api.post(f"{API}sign-offs/", {"max_error": 0.1, "verdcit": "yes"}).text
    opened = api.post(f"{API}sign-offs/?verdict=yes", {"max_error": 0.1, "has_conflict": False})
    assert opened.json()["cases"] == items.cases.filter(verdict="yes", flags=()).count() > 0


def test_a_persons_flag_comes_first_and_the_machines_wait(items, lead):
    store(items, {"id": "tied", "text": "Tied", "votes": [{"label": "yes"}, {"label": "no"}]})
    begin(items, lead)
    flagged = flag_case(case=items.cases.filter(turn=None)[0], reason="Look", by=lead)
    assert lease_next(project=items, user=lead) == flagged
    review_case(case=flagged, by=lead, verdict=flagged.verdict)
    while case := lease_next(project=items, user=lead):
        assert case.is_blind
        review_case(case=case, by=lead, verdict="yes")
    assert items.cases.get(external_id="tied").status == "needs_review"


def test_a_skipped_case_of_the_sample_comes_back_and_holds_up_the_signing(items, lead):
    begin(items, lead)
    review(items, lead, is_sampling)
    skipped = skip_case(case=called(items).filter(batches__role="sample")[0], by=lead)
    assert lease_next(project=items, user=lead) != skipped
    assert review(items, lead).batch.get(case=skipped).reviewer == "lead"


def test_a_case_that_nobody_can_decide_counts_as_wrong(items, lead):
    sign_off = begin(items, lead)
    hard = escalate_case(case=called(items)[0], reason="Unclear", by=make_person("ana", items))
    page = signed_in("bo", items, Role.LEAD).get(f"/projects/items/sign-offs/{sign_off.pk}/")
    assert "Nobody can decide it" in page.text
    starting.give_up_on(sign_off=sign_off, case=hard, by=lead)
    assert review(items, lead).batch.get(case=hard).finding == "undecidable"
    viewer = signed_in("cy", items, Role.VIEWER)
    assert "Nobody could decide this case" in text_of(viewer.get(case_url(hard)))
    unseen = items.cases.filter(review=None).exclude(pk=hard.pk)[0]
    assert "Nobody could decide" not in text_of(viewer.get(case_url(unseen)))


def test_changed_and_deleted_cases_leave_and_new_ones_stay_out(items, lead):
    begin(items, lead)
    review(items, lead, is_sampling)
    changed, deleted = called(items)[:2]
    delete_case(case=deleted, by=lead)
    store(
        items,
        {"id": changed.external_id, "text": "Another", "votes": [{"label": "yes"}] * 2},
        CASES[0] | {"id": "new"},
        replace=True,
    )
    sign_off = review(items, lead)
    assert (sign_off.state, sign_off.cases, sign_off.left) == ("signed", 198, 2)
    assert set(sign_off.batch.filter(has_left=True).values_list("finding", flat=True)) == {"unknown"}
    assert set(items.cases.filter(signed_verdict=None).values_list("external_id", flat=True)) == {
        changed.external_id,
        "new",
    }


def test_signed_verdicts_outlast_a_new_policy_and_a_restore_but_not_a_change(items, lead):
    begin(items, lead)
    review(items, lead)
    signed = dict(items.cases.values_list("external_id", "final_verdict"))
    change(items, strategy="unanimous")
    aggregate_again(project=items)
    decide_all()
    copy = make_project("copy", "item")
    run_import(copy, lines(*exported(items)))
    for project in (items, copy):
        assert dict(project.cases.values_list("external_id", "final_verdict")) == signed
        assert not project.cases.waiting().filter(review=None).exists()
    case = items.cases.filter(review=None)[0]
    assert not store(items, {"id": case.external_id, "votes": [{"source": "late", "label": "no"}]}).is_signed


def test_an_export_of_an_open_one_restores_without_its_calls(items, lead):
    begin(items, lead)
    copy = make_project("copy", "item")
    run_import(copy, lines(*exported(items)))
    assert (copy.cases.count(), copy.cases.filter(holds__has="sign_off").count()) == (200, 0)


def test_gold_and_earlier_decisions_count_as_reviewed(items, lead):
    store(items, *({**case, "gold": TRUTH[case["id"]]} for case in CASES[1:]))
    review_case(case=items.cases.get(external_id="i0"), by=lead, verdict=TRUTH["i0"], note="Sure")
    begin(items, lead, 0.01)
    assert (review(items, lead).reviewed, dict(items.cases.values_list("external_id", "final_verdict"))) == (
        0,
        TRUTH,
    )


def test_gold_that_arrives_answers_a_call(items, lead):
    begin(items, lead)
    case = called(items)[0]
    store(items, CASES[int(case.external_id[1:])] | {"gold": TRUTH[case.external_id]})
    advance(items)
    assert (case not in called(items), SignOff.objects.get().reviewed, SignOff.objects.get().left) == (
        True,
        1,
        0,
    )


def test_a_correction_changes_what_was_found(items, lead):
    begin(items, lead)
    member = review(items, lead, is_sampling).batch.filter(role="sample", finding="right")[0]
    review_case(case=member.case, by=lead, verdict=OTHER[member.answer], note="I misread it")
    advance(items)
    member.refresh_from_db()
    assert member.finding == "wrong"


def test_only_a_decision_that_stands_counts_under_second_review(items, lead):
    change(items, second_review=True)
    begin(items, lead)
    case, counts = called(items)[0], []
    for reviewer in (lead, make_person("ana", items)):
        review_case(case=case, by=reviewer, verdict="yes")
        advance(items)
        counts.append(SignOff.objects.get().reviewed)
    assert counts == [0, 1]


def test_starting_again_after_a_look_at_the_sample_is_paid_for(items, lead):
    starting.abandon(sign_off=begin(items, lead), by=lead)
    assert (begin(items, lead).earlier_attempts, called(items).count()) == (0, 15)
    sign_off = review(items, lead, is_sampling)
    for _ in range(2):
        starting.abandon(sign_off=sign_off, by=lead)
    assert not items.cases.filter(holds__has="sign_off").exists()
    assert begin(items, lead).earlier_attempts == 1


@pytest.mark.django_db(transaction=True)
def test_three_reviewers_share_one_and_a_restart_loses_nothing(items, lead):
    begin(items, lead)

    def reviewer(person):
        decided = []
        while (project := Project.objects.get()).open_sign_off:
            teaching._machine_of.cache_clear()
            work(project)
            if case := lease_next(project=project, user=person):
                review_case(case=case, by=person, verdict=TRUTH[case.external_id], note="Looked it up")
                decided.append(case.pk)
        connection.close()
        return decided

    with ThreadPoolExecutor() as pool:
        decided = [
            row for rows in pool.map(reviewer, [make_person(name, items) for name in "abc"]) for row in rows
        ]
    sign_off = SignOff.objects.get()
    assert (sign_off.state, len(set(decided))) == ("signed", len(decided))
    assert 0 <= len(decided) - sign_off.reviewed <= 2


def test_an_items_votes_are_folded_away_while_its_verdict_is_hidden(items, lead):
    begin(items, lead)
    browser, unfolded = signed_in("ana", items, Role.ANALYST), '<details id="votes" class="card" open>'
    assert unfolded not in browser.get(case_url(called(items)[0])).text
    assert unfolded in browser.get(f"{case_url(called(items)[0])}?votes=1").text
    assert unfolded in browser.get(case_url(items.cases.filter(turn=None)[0])).text


def test_a_hidden_questions_answers_have_no_shares(db):
    project = make_project("other", "question")
    store(project, *worlds.without_gold(list(worlds.questions(3))))
    browser, address = signed_in("ana", project, Role.ANALYST), case_url(project.cases.all()[0])
    assert re.search(r"\d votes?\b", text_of(browser.get(address)))
    begin(project, make_person("lead"))
    assert not re.search(r"\d votes?\b", text_of(browser.get(address)))


def test_a_batch_that_was_checked_whole_says_so_and_only_new_votes_reopen_it(items):
    store(items, *({"id": id_, "text": id_, "votes": [{"label": each} for each in "aab"]} for id_ in "xy"))
    begin(items, lead := make_person("lead", items, Role.LEAD))
    sign_off = review(items, lead, truth={"x": "a", "y": "a"})
    page = signed_in("ana", items, Role.VIEWER).get(f"/projects/items/sign-offs/{sign_off.pk}/")
    assert "Every verdict in this batch was checked" in text_of(page)
    change(items, strategy="unanimous")
    aggregate_again(project=items)
    decide_all()
    store(items, {"id": "y", "text": "y", "votes": [{"source": "new", "label": "b"}]})
    decide_all()
    states = items.cases.order_by("external_id").values_list("verdict", "holds")
    assert list(states) == [("", ()), ("", ("reopened",))]


def test_a_second_sign_off_that_is_abandoned_leaves_the_first_in_place(items):
    store(items, *CASES[:10])
    begin(items, lead := make_person("lead", items, Role.LEAD), 0.95)
    first = review(items, lead)
    second, unseen = begin(items, lead, 0.5), items.cases.filter(review=None)[0]
    assert (unseen.sign_off, unseen.signed_as.sign_off) == (second.pk, first)
    close(second, abandoned_because="Started by mistake.")
    assert set(items.cases.values_list("sign_off", flat=True)) == {first.pk}


def test_the_worker_rests_while_all_of_a_small_batch_waits_for_reviewers(items):
    store(items, *CASES[:10])
    begin(items, make_person("lead"))
    assert [bool(run_next_job(HANDLERS)) for _ in range(4)][-1] is False


def test_an_abandoned_try_at_a_lower_limit_is_paid_for_though_the_batch_is_signed(items):
    store(items, *CASES[:10])
    begin(items, lead := make_person("lead", items, Role.LEAD), 0.95)
    review(items, lead)
    second = begin(items, lead, 0.5)
    second.batch.filter(turn=1).update(role="sample", finding="wrong")
    close(second, abandoned_because="The sample began badly.")
    assert begin(items, lead, 0.5).earlier_attempts == 1
    review(items, lead)
    assert begin(items, lead, 0.01).earlier_attempts == 0
