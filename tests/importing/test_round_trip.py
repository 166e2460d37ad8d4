import copy
import json
import random
from pathlib import Path

import pytest
from django.db import transaction

from tests.builders import claim, make_person, make_project, store, url_of
from tests.importing.files import exported, lines, run_import
from tests.importing.lived_in import KINDS, live_in
from verdicts.models import Case, Role, Status
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.work.aggregating import decide_all

FORMAT_1 = Path(__file__).with_name("export-format-1.jsonl")
STANDING = ("external_id", "revision", "holds", "created_at", "review_verdict", "is_overruled")


def standing(project):
    names = (*STANDING, *Case.RESULT_FIELDS, *Case.STANDING_FIELDS)
    return list(project.cases.order_by("pk").values(*names))


def page_of(case):
    return f"/projects/{case.project.slug}/cases/{case.pk}/"


@pytest.fixture(params=KINDS)
def source(request, db):
    project = make_project("source", request.param)
    live_in(project)
    return project


@pytest.fixture
def target(source):
    return make_project("target", source.kind)


def test_an_export_comes_back_whole_but_for_one_more_event(source, target, browser_as, api):
    before = exported(source)
    report = run_import(target, lines(*before))
    assert (report.problems, report.tally.restored) == ([], len(before))
    assert standing(target) == standing(source)
    assert set(target.cases.values_list("status", flat=True)) == set(Status.values) - {Status.DEFERRED}
    after = exported(target)
    assert {line["history"]["events"].pop()["kind"] for line in after} == {"imported"}
    assert after == before
    browser = browser_as()
    for case in target.cases.all():
        assert browser.get(page_of(case)).status_code == api.get(url_of(case)).status_code == 200
    history = api.get(url_of(target.cases.get(external_id="corrected"))).json()["history"]
    reviews = [(each["by"], each["details"]["imported"]) for each in history if each["kind"] == "review"]
    assert reviews == [("analyst-a", True)] * 2


def test_work_goes_on_after_a_restore_under_the_policy_that_was_in_force(source, target):
    run_import(target, lines(*exported(source)))
    decide_all(project=target)
    assert not target.cases.pending().exists()
    assert target.cases.get(external_id="pending").latest_result.policy.rules == source.policy.rules
    waiting = target.cases.get(external_id="waiting")
    second = review_case(
        case=waiting, by=make_person("b", target), verdict=KINDS[target.kind][4], note="Yes."
    )
    assert (second.status, second.review.stage) == ("reviewed", "second")


def test_importing_an_export_again_changes_nothing_and_says_so(source, target):
    content = lines(*exported(source))
    run_import(target, content)
    once = exported(target)
    report = run_import(target, content)
    assert exported(target) == once
    assert f"the project already has their cases: {len(once)}." in report.notes[-1]


def test_only_a_lead_imports_decisions(claims, videos):
    analyst, lead = make_person("a", videos), make_person("b", videos, Role.LEAD)
    source = make_project("source", "video")
    live_in(source)
    by_id = {line["id"]: line for line in exported(source)}
    [problem] = run_import(videos, lines(by_id["corrected"]), by=analyst).problems
    assert (problem.path, "only a lead" in problem.message, videos.cases.count()) == ("history", True, 0)
    report = run_import(videos, lines(by_id["plain"]), by=analyst)
    assert "only a lead can import them: 1." in report.notes[-1]
    assert videos.cases.get().status == "pending"
    assert run_import(videos, lines(by_id["corrected"]), by=lead).tally.restored == 1


def test_an_export_of_format_1_always_imports(questions, browser_as):
    written = [json.loads(line) for line in FORMAT_1.read_text().splitlines()]
    assert run_import(questions, FORMAT_1.read_bytes()).tally.restored == len(written)
    browser = browser_as()
    for line, case in zip(written, questions.cases.order_by("pk"), strict=True):
        assert (case.status, case.full_verdict) == (
            line["history"]["status"],
            line["history"]["final_verdict"],
        )
        assert browser.get(page_of(case)).status_code == 200


@pytest.mark.parametrize(
    ("tamper", "path"),
    [
        (lambda line: line["history"].update(format=3), "history.format"),
        (lambda line: line.update(history=["a chat"]), "history"),
        (lambda line: line["evidence"].pop(), "history.results[0].result.counted"),
        (
            lambda line: line["history"]["results"][0]["result"].update(verdict="X"),
            "history.results[0].result.verdict",
        ),
        (lambda line: line["history"].update(queued_at="0001-01-02"), "history.queued_at"),
    ],
)
def test_a_tampered_history_is_refused_by_its_field(claims, tamper, path):
    store(claims, claim())
    [line] = exported(claims)
    tamper(line)
    report = run_import(make_project("target", "claim"), lines(line))
    assert report.refused
    assert [(each.line, each.path) for each in report.problems] == [(1, path)]


def places_in(value, path=()):
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*path, step)
        if isinstance(inner, dict | list) and step != "policies":
            yield from places_in(inner, (*path, step))


GONE = object()
ODD_VALUES = [GONE, None, "", "odd", "nan", -1, 0, 2, 10**30, 1e308, True, [], ["odd"], {}, {"odd": 1}]


def test_whatever_is_changed_in_a_history_it_is_refused_or_its_case_opens(source, target, browser_as, api):
    chance, browser, before = random.Random(1), browser_as(), exported(source)
    outcomes = set()
    for _ in range(60):
        line = copy.deepcopy(chance.choice(before))
        *steps, last = chance.choice(list(places_in(line["history"])))
        holder = line["history"]
        for step in steps:
            holder = holder[step]
        holder[last] = chance.choice(ODD_VALUES)
        if holder[last] is GONE:
            del holder[last]
        with transaction.atomic():
            outcomes.add(run_import(target, lines(line)).refused)
            for case in target.cases.all():
                assert browser.get(page_of(case)).status_code == 200, (steps, last)
                assert api.get(url_of(case)).status_code == 200, (steps, last)
            transaction.set_rollback(True)
    assert outcomes == {True, False}
