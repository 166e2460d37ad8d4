import re
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.builders import claim, store, url_of
from tests.learning.desk import change, work
from tests.pages.reading import case_url, listed, text_of
from tests.pages.reviewing import doubtful
from tests.team.steps import browser_of, copy_of, rule, served
from verdicts.models import Hold, Project
from verdicts.usecases.review.flags_and_assignments import assign_cases, flag_case
from verdicts.usecases.review.queue import lease_next, queue_state
from verdicts.usecases.review.urgent_cases import urgent_in
from verdicts.usecases.store.locked_update import changing_all
from verdicts.usecases.work import urgency

LIST = "/projects/claims/cases/"


def seen_by(id_, views):
    return doubtful(id_, metadata={"views": views})


def hours_ago(hours):
    return (timezone.now() - timedelta(hours=hours)).isoformat()


def audit(cases):
    with changing_all(cases) as fresh:
        for case in fresh:
            case.is_audited = True
            case.hold(Hold.AUDIT)


def test_larger_numbers_are_served_first_after_flags_and_assignments(claims, ana, lea):
    change(claims, priority_field="views")
    store(claims, doubtful("none"), seen_by("minus", -3), seen_by("text", "900"), seen_by("most", 1e9))
    store(claims, seen_by("mine-few", 1), seen_by("mine-more", 2))
    assign_cases(project=claims, cases=claims.cases.filter(external_id__startswith="mine"), to=ana, by=lea)
    flag_case(case=store(claims, seen_by("flagged", 0)), reason="Look.", by=lea)
    assert served(claims, ana) == ["flagged", "mine-more", "mine-few", "most", "text", "minus", "none"]


def test_new_metadata_moves_a_waiting_case(claims, ana):
    change(claims, priority_field="views")
    store(claims, seen_by("a", 5), seen_by("b", 1))
    store(claims, seen_by("b", 50))
    assert served(claims, ana) == ["b", "a"]


def test_a_new_policy_reaches_the_queue_at_once_and_every_case_soon(claims, ana, monkeypatch):
    monkeypatch.setattr(urgency, "_AT_A_TIME", 2)
    store(claims, seen_by("a", 1), seen_by("b", 2), seen_by("c", 3))
    cleared = store(claims, claim("cleared", metadata={"views": 9}))
    changed = dict(claims.cases.values_list("pk", "updated_at"))

    change(claims, priority_field="views")
    assert claims.cases.filter(priority__isnull=False).count() == 2
    work(claims)

    assert dict(claims.cases.values_list("pk", "updated_at")) == changed
    assert flag_case(case=cleared, reason="Look.", by=ana).priority == 9
    assert lease_next(project=claims, user=ana) == cleared
    change(claims, priority_field=None)
    work(claims)
    assert set(claims.cases.values_list("priority", "urgency")) == {(None, None)}


def test_a_sender_that_read_the_project_earlier_follows_the_new_policy(claims):
    stale = Project.objects.get(pk=claims.pk)
    change(claims, priority_field="views")
    assert store(stale, seen_by("a", 4)).priority == 4


@pytest.mark.parametrize("value", ["many", "nan", "1e999", 10**400, True, [3], {"n": 3}])
def test_a_priority_that_is_no_number_is_told_of_and_the_case_is_kept(claims, ana, api, value):
    change(claims, priority_field="views")
    store(claims, seen_by("fine", 1))
    case = store(claims, seen_by("odd", value))
    problem = api.get(url_of(case)).json()["urgency_problem"]
    assert problem.startswith("The metadata field 'views' should be a number, not")
    browser = browser_of(ana)
    assert "1 case has a priority or a deadline that cannot be read" in text_of(browser.get(LIST))
    assert listed(browser.get(LIST, {"has_urgency_problem": "true"})) == ["odd"]
    assert "should be a number" in text_of(browser.get(case_url(case)))
    assert store(claims, seen_by("odd", 7)).urgency_problem is None


@pytest.mark.parametrize("value", ["tomorrow", "03/04/2026", "0001-01-01", "9999-12-31", 5, True, []])
def test_a_deadline_that_cannot_be_read_falls_back_on_the_hours(claims, value):
    change(claims, due_field="due", due_hours=2)
    case = store(claims, doubtful(metadata={"due": value}))
    assert (case.deadline - case.queued_at, "'due' should be" in case.urgency_problem) == (
        timedelta(hours=2),
        True,
    )


def test_a_slip_in_the_fields_name_is_pointed_out(claims, ana):
    change(claims, priority_field="veiws")
    store(claims, seen_by("a", 1))
    assert "metadata field veiws" in text_of(browser_of(ana).get("/projects/claims/queue/"))


def test_a_date_is_due_when_its_day_ends(claims):
    change(claims, due_field="due")
    case = store(claims, doubtful(metadata={"due": "2031-05-06"}))
    assert case.deadline == datetime(2031, 5, 6, 23, 59, 59, tzinfo=UTC)


def test_what_is_overdue_is_shown_and_served_early_until_it_is_decided(claims, ana, api):
    change(claims, due_field="due")
    store(
        claims,
        doubtful("soon", metadata={"due": hours_ago(-90)}),
        claim("cleared", metadata={"due": hours_ago(9)}),
    )
    late = store(claims, doubtful("late", metadata={"due": "1950-01-01"}))
    flag_case(case=store(claims, doubtful("flagged")), reason="Look.", by=ana)
    browser = browser_of(ana)

    assert [
        page
        for page in ("/", LIST, "/projects/claims/queue/")
        if "1 overdue" not in text_of(browser.get(page))
    ] == []
    assert listed(browser.get(LIST, {"overdue": "true"})) == ["late"]
    assert api.get(url_of(late)).json()["is_overdue"] is True
    assert served(claims, ana) == ["flagged", "late", "soon"]
    assert "overdue" not in text_of(browser.get("/"))


def test_audits_keep_their_order_and_a_share_of_the_turns(claims, ana):
    change(claims, priority_field="views")
    store(claims, seen_by("audit-1", 1), seen_by("audit-2", 10**6))
    audit(claims.cases.all())
    store(claims, *(seen_by(f"c-{views}", views) for views in range(1, 10)))
    order = served(claims, ana)
    assert (order[:5], order[9:]) == (["c-9", "c-8", "c-7", "c-6", "audit-1"], ["audit-2", "c-1"])


def test_the_days_places_go_to_the_highest_priorities(claims, ana):
    change(claims, priority_field="views", reviews_per_day=2, due_field="due")
    store(
        claims,
        doubtful("none", metadata={"due": hours_ago(1)}),
        seen_by("low", 1),
        seen_by("high", 9),
        seen_by("mid", 5),
    )
    assert served(claims, ana) == ["high", "mid"]
    assert urgent_in(claims).overdue == 1


def test_priorities_and_deadlines_come_back_from_an_export(claims):
    change(claims, priority_field="views", due_hours=3)
    store(claims, seen_by("a", 4), seen_by("b", "lots"))
    names = ("external_id", "priority", "deadline", "due_at", "urgency_problem")
    assert set(copy_of(claims).cases.values_list(*names)) == set(claims.cases.values_list(*names))


def plans_of(act):
    with CaptureQueriesContext(connection) as captured:
        act()
    reads = [
        each["sql"]
        for each in captured
        if each["sql"].startswith("SELECT") and "verdicts_case" in each["sql"]
    ]
    with connection.cursor() as cursor:
        for sql in reads:
            cursor.execute(f"EXPLAIN QUERY PLAN {sql}")
            yield sql, " ".join(row[-1] for row in cursor.fetchall())


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL reads a table this small whole")
def test_serving_and_counting_read_only_the_tops_of_indexes(claims, ana):
    change(claims, priority_field="views", due_hours=1)
    store(claims, *(seen_by(f"c-{views}", views) for views in range(9)))
    audit(claims.cases.filter(external_id="c-0"))
    for case in claims.cases.order_by("-pk")[:4]:
        rule(case, ana)

    def act():
        for _ in range(2):
            rule(lease_next(project=claims, user=ana), ana)
        queue_state(project=claims, user=ana)
        urgent_in(claims)

    plans = list(plans_of(act))
    used = " ".join(plan for _, plan in plans)
    for index in ("priority", "queue_of_audits", "appealed", "deadline", "urgency_problem"):
        assert f"INDEX case_{index} " in used
    whole_reads = re.compile(r"SCAN verdicts_case(?! USING)|INDEX case_list|INDEX case_queue ")
    assert [plan for sql, plan in plans if whole_reads.search(plan) and not sql.endswith("ASC LIMIT 1")] == []
    assert [plan for sql, plan in plans if sql.endswith("LIMIT 1") and "TEMP B-TREE" in plan] == []
