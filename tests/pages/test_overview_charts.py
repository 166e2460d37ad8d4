from datetime import timedelta

import pytest
from django.utils import timezone

from tests.builders import claim, question, store
from tests.pages.reading import links_of, listed, text_of
from verdicts.usecases.projects.trends import arrivals
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import flag_case
from verdicts.usecases.store.case_counts import recount

OVERVIEW = "/projects/claims/"
SPLIT = ("entailment", "contradiction")


def backdate(project, id, **age):
    then = timezone.now() - timedelta(**age)
    project.cases.filter(external_id=id).update(created_at=then)
    project.cases.filter(external_id=id, queued_at__isnull=False).update(queued_at=then)
    recount(project)


@pytest.fixture
def analyst(browser_as, claims):
    client = browser_as(claims)
    by = claims.memberships.get().user
    for hours in (0, 2, 30, 31, 400):
        store(claims, claim(f"split-{hours}", *SPLIT))
        backdate(claims, f"split-{hours}", hours=hours)
    review_case(case=store(claims, claim("confirmed")), by=by, verdict="SUPPORTED")
    review_case(case=store(claims, claim("overruled")), by=by, verdict="REFUTED", note="Misread.")
    settled = review_case(case=store(claims, claim("again", *SPLIT)), by=by, verdict="REFUTED", note="Clear.")
    flag_case(case=settled, reason="Look again.", by=by)
    store(claims, claim("pending"), decide=False)
    return client


def assert_links_hold_their_counts(client, page, figures):
    assert figures
    for figure in figures:
        assert figure.url in links_of(page)
        assert client.get(figure.url).context["page"].total == figure.count, figure.url


def bars_of(page):
    return [bar.cell for bar in page.context["chart"].blocks]


@pytest.mark.parametrize(("span", "total"), [("all", 8), ("30d", 8), ("7d", 7), ("24h", 5), ("nonsense", 8)])
def test_every_bar_links_to_as_many_cases(analyst, span, total):
    page = analyst.get(OVERVIEW, {"range": span})
    assert sum(bar.cell.count for bar in page.context["chart"].blocks) == total
    assert_links_hold_their_counts(analyst, page, bars_of(page))


def test_the_queue_is_counted_by_age_and_reason(analyst):
    page = analyst.get(OVERVIEW)
    assert [row.count for row in page.context["ages"]] == [2, 1, 2, 1]
    reasons = {row.label: row.count for row in page.context["reasons"]}
    assert (reasons["Conflict"], reasons["Flagged"]) == (5, 1)
    assert page.context["queue"].oldest.external_id == "split-400"
    assert "Review 6 waiting" in text_of(page)
    assert_links_hold_their_counts(analyst, page, page.context["ages"] + page.context["reasons"])


def test_overruling_is_counted_by_the_machines_verdict(analyst):
    page = analyst.get(OVERVIEW)
    rates = page.context["overruling"]
    counts = {rate.verdict: (rate.overruled.count, rate.decided.count) for rate in rates}
    assert counts == {"": (2, 3), "SUPPORTED": (1, 2), "UNCERTAIN": (1, 1)}
    assert_links_hold_their_counts(
        analyst, page, [cell for rate in rates for cell in (rate.overruled, rate.decided)]
    )


def test_the_list_marks_decisions_and_shows_link_filters_as_chips(analyst):
    page = analyst.get(f"{OVERVIEW}cases/?has_decision=true&machine_verdict=SUPPORTED")
    assert "Refuted Overruled Supported" in text_of(page)
    assert "Supported Reviewed by a person" in text_of(page)
    assert "?has_decision=true" in links_of(page)


def test_questions_are_charted_by_status(browser_as, questions):
    store(questions, question("sure"), question("split", 1, 2))
    client = browser_as(questions)
    page = client.get("/projects/questions/")
    assert [bar.series.label for bar in page.context["chart"].blocks] == ["Cleared", "Needs review"]
    assert_links_hold_their_counts(client, page, bars_of(page))


def test_a_case_on_the_edge_of_two_periods_is_in_the_later(browser_as, claims):
    store(claims, claim())
    edge = timezone.now().replace(second=0, microsecond=0)
    claims.cases.update(created_at=edge)
    recount(claims)
    client = browser_as(claims)
    assert listed(client.get(f"{OVERVIEW}cases/", {"until": edge.isoformat()})) == []
    page = client.get(OVERVIEW)
    assert_links_hold_their_counts(client, page, bars_of(page))


@pytest.mark.parametrize("minutes", [0, 30, 31, 1_800, 50_000, 5_000_000])
def test_any_span_gets_a_readable_number_of_periods(claims, minutes):
    store(claims, claim("old"), claim("new"))
    backdate(claims, "old", minutes=minutes)
    periods = arrivals(project=claims, now=timezone.now(), span=None)
    assert 8 <= len(periods) <= 31
    assert sum(period.counts.total() for period in periods) == 2


@pytest.mark.parametrize(
    "time", ["soon", "2026-13-01", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"]
)
def test_a_bad_time_is_refused(browser_as, claims, time):
    assert browser_as(claims).get(f"{OVERVIEW}cases/", {"since": time}).status_code == 400
