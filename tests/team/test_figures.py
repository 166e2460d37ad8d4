import csv
import random
from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.db.models import QuerySet
from django.utils import timezone
from openpyxl import load_workbook

from tests.builders import claim, make_person, question, store
from tests.learning.desk import change
from tests.pages.reading import case_url, listed, text_of
from tests.pages.reviewing import decide, doubtful
from tests.team.steps import browser_of, copy_of, rule
from tests.team.test_urgency import audit
from verdicts.models import Review
from verdicts.usecases.review.flags_and_assignments import flag_case
from verdicts.usecases.review.queue import lease_next
from verdicts.usecases.team.estimates import Estimate, kappa_of, median_of, share_of
from verdicts.usecases.team.figures import team_figures


def totals(project):
    return {row.person: row for row in team_figures(project=project).totals}


def backdate(case, **span):
    # Reviews refuse to be changed, so this goes round their manager.
    QuerySet(Review).filter(case=case).update(created_at=timezone.now() - timedelta(**span))


def test_kappa_is_cohens():
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    found = kappa_of(pairs)
    assert (found.value, found.low < 0.4 < found.high) == (0.4, True)
    assert kappa_of([("y", "y")] * 9) == Estimate(9)
    assert kappa_of([("y", "y"), ("n", "n")] * 2).low < 0


@pytest.mark.parametrize(("size", "common"), [(15, 0.5), (60, 0.5), (60, 0.85)])
def test_kappas_interval_covers_the_truth(size, common):
    rng = random.Random(size)

    def pair():
        """The second copies the first six times in ten, which is a kappa of 0.6."""
        one, other = rng.choices("yn", (common, 1 - common), k=2)
        return one, one if rng.random() < 0.6 else other

    found = [kappa_of([pair() for _ in range(size)]) for _ in range(500)]
    assert sum(each.value is None or each.low <= 0.6 <= each.high for each in found) >= 0.95 * 500


def test_the_median_and_the_share_have_their_exact_intervals():
    assert median_of(range(1, 21)) == Estimate(20, 10.5, 6, 15)
    assert (median_of(range(5)).low, median_of(range(6)).low) == (None, 0)
    assert share_of([True] * 8 + [False] * 2) == Estimate(10, 0.8, 0.443905, 0.974789)


def test_a_share_of_cases_gets_a_second_review_and_the_panel_does_not_tell_which(claims, ana):
    change(claims, second_review=True, second_review_share=0.25)
    store(claims, *(doubtful(f"c-{number}") for number in range(80)))
    drawn = {case.external_id for case in claims.cases.all() if rule(case, ana).first_review_id}
    assert 10 <= len(drawn) <= 30
    assert claims.cases.filter(status="reviewed").count() == 80 - len(drawn)

    claims.cases.all().delete()
    browser, panels = browser_of(ana), set()
    for id_ in (min(drawn), min({f"c-{number}" for number in range(80)} - drawn)):
        panel = browser.get(case_url(store(claims, doubtful(id_)))).context["panel"]
        panels.add((panel.title, panel.advice))
    assert len(panels) == 1


def test_each_person_has_their_cases_agreement_and_accuracy(claims, ana, bo):
    change(claims, second_review=True)
    said = [("REFUTED", "REFUTED"), ("SUPPORTED", "SUPPORTED"), ("REFUTED", "SUPPORTED"), ("REFUTED", None)]
    for number, (first, second) in enumerate(said):
        case = rule(store(claims, doubtful(f"c-{number}", gold="REFUTED")), ana, first)
        if second:
            rule(case, bo, second)
    found = totals(claims)
    assert (found["ana"].decided, found["bo"].decided) == (4, 3)
    assert found["ana"].kappa == found["bo"].kappa
    assert (found["ana"].kappa.value, found["ana"].kappa.count) == (0.4, 3)
    # The two cases that still wait would give their gold, or the first review, away.
    assert (found["ana"].accuracy.value, found["ana"].accuracy.count) == (0.5, 2)
    assert totals(copy_of(claims)) == found


def test_accuracy_counts_only_what_was_decided_without_seeing_the_gold(claims, ana):
    corrected = rule(store(claims, doubtful("corrected", gold="SUPPORTED")), ana)
    rule(corrected, ana, "SUPPORTED")
    rule(store(claims, claim("cleared", gold="REFUTED")), ana)
    rule(store(claims, doubtful("audited", gold="REFUTED")), ana)
    audit(claims.cases.filter(external_id="audited"))
    found = totals(claims)["ana"]
    assert (found.decided, found.accuracy.value, found.accuracy.count) == (3, 0, 1)


def test_an_answer_is_compared_with_gold_as_the_machines_is(questions):
    ana = make_person("ana", questions)
    for id_, answer in (("a", "1"), ("b", "7.0"), ("c", "")):
        case = flag_case(case=store(questions, question(id_, 1, 1, 2, gold="7")), reason="Look.", by=ana)
        rule(case, ana, answer)
    assert totals(questions)["ana"].accuracy.value == pytest.approx(1 / 3)


def test_time_runs_from_the_lease_or_the_page_whichever_came_first(claims, ana):
    store(claims, doubtful("leased"))
    case = lease_next(project=claims, user=ana)
    claims.cases.update(leased_at=timezone.now() - timedelta(seconds=100))
    opened_at = int(timezone.now().timestamp()) - 20
    decide(browser_of(ana), case, confirm="SUPPORTED", opened_at=opened_at)
    decide(browser_of(ana), store(claims, doubtful("listed")), confirm="SUPPORTED", opened_at=opened_at)
    rule(store(claims, doubtful("posted")), ana)
    times = dict(Review.objects.values_list("case__external_id", "seconds"))
    assert (times["leased"] >= 100, 20 <= times["listed"] < times["leased"], times["posted"]) == (
        True,
        True,
        None,
    )
    assert totals(copy_of(claims))["ana"].median_seconds == totals(claims)["ana"].median_seconds


def test_the_page_has_a_table_for_each_week_and_links_to_its_cases(claims, ana, bo, lea):
    for id_, user, weeks in (("now", ana, 0), ("last", ana, 1), ("other", bo, 1), ("old", ana, 5)):
        backdate(rule(store(claims, doubtful(id_)), user), weeks=weeks)
    browser = browser_of(lea)
    tables = browser.get("/projects/claims/team/").context["tables"]
    cases = [[listed(browser.get(line.cases_url)) for line in lines] for _, lines in tables]
    assert cases == [[["last", "now"], ["other"]], [["now"]], [["last"], ["other"]]]
    assert len(browser.get("/projects/claims/team/?weeks=13").context["tables"]) == 4
    assert "Median time" in text_of(browser.get("/projects/claims/team/?weeks=x"))


def test_the_figures_download_and_a_name_stays_text(claims, lea, api):
    rule(store(claims, doubtful(gold="REFUTED")), make_person("@sum", claims))
    [row] = csv.DictReader(
        StringIO(api.get("/api/v1/projects/claims/team.csv").getvalue().decode("utf-8-sig"))
    )
    assert (row["person"], row["decided"], row["accuracy_low"], row["kappa"]) == ("'@sum", "1", "0.025", "")
    sheet = load_workbook(BytesIO(browser_of(lea).get("/projects/claims/team/export.xlsx").getvalue())).active
    assert (sheet["B2"].value, sheet["C2"].value) == ("@sum", 1)
    assert api.get("/api/v1/projects/claims/team/").json()["weeks"][0]["accuracy"]["value"] == 1
    assert api.get("/api/v1/projects/claims/team/?weeks=0").status_code == 400
