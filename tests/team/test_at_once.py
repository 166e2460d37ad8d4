"""Two people appeal, answer an appeal or work through one list at the same moment."""

import pytest

from tests.builders import make_person, store
from tests.pages.reviewing import doubtful
from tests.races import at_once
from tests.team.steps import rule
from verdicts.models import Case, Role
from verdicts.usecases.review.appeals import appeal_case, withdraw_appeal
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.worklists import lease_next_in, start_worklist

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def two(claims):
    return [make_person(name, claims, Role.LEAD) for name in ("cy", "di")]


def test_both_appeals_are_kept_and_only_one_person_answers_them(claims, ana, two):
    case = rule(store(claims, doubtful()), ana)
    seen = case.review_id
    assert at_once(lambda by: appeal_case(case=case, reason=str(by), by=by), two) == 2
    assert sorted(case.events.filter(kind="appealed").values_list("note", flat=True)) == ["cy", "di"]

    def answer(by):
        return review_case(case=case, by=by, verdict="UNCERTAIN", note="No.", last_review=seen)

    assert at_once(answer, two) == 1
    assert (Case.objects.get().status, ana.notices.count()) == ("reviewed", 1)


def test_an_appeal_is_withdrawn_once(claims, ana, two):
    case = appeal_case(case=rule(store(claims, doubtful()), ana), reason="Why?", by=ana)
    assert at_once(lambda by: withdraw_appeal(case=case, reason="A slip.", by=by), two) == 1


def test_two_people_with_the_same_list_get_different_cases(claims, two):
    store(claims, *(doubtful(name) for name in "abc"))
    cases = claims.cases.order_by("pk")
    lists = {by: start_worklist(project=claims, owner=by, query={}, cases=cases) for by in two}
    assert at_once(lambda by: lease_next_in(lists[by]), two) == 2
    assert {case.lease_holder for case in cases.exclude(lease_holder=None)} == set(two)
