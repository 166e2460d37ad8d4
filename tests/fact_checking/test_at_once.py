"""Two people press the same button at the same moment."""

from functools import partial

import pytest

from tests import races
from tests.builders import claim, make_person, store
from verdicts.models import Case, FactCheck
from verdicts.usecases.fact_checking.duplicates import mark_duplicate
from verdicts.usecases.fact_checking.publishing import publish, withdraw
from verdicts.usecases.fact_checking.sources import add_source
from verdicts.usecases.fact_checking.write_ups import save_draft
from verdicts.usecases.review.decisions import review_case

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def at_once(claims):
    return partial(races.at_once, people=[make_person(name) for name in ("ana", "bo")])


def test_both_sources_are_kept(claims, at_once):
    case = store(claims, claim())
    assert at_once(lambda by: add_source(case=case, by=by, text=str(by), source="A", stance="neutral")) == 2
    assert list(Case.objects.get().edits["sources"]) == ["added-1", "added-2"]


def test_only_one_marks_the_duplicate(claims, at_once):
    case = store(claims, claim("first"), claim("second"))
    assert at_once(lambda by: mark_duplicate(case=case, by=by, of="first", last_review=0)) == 1


def test_one_draft_is_saved_and_one_edition_published_and_withdrawn(claims, at_once):
    case = review_case(case=store(claims, claim()), by=make_person("cy"), verdict="SUPPORTED")
    assert at_once(lambda by: save_draft(case=case, by=by, version=0, body=str(by))) == 1
    assert at_once(lambda by: publish(case=case, by=by, url="https://newsroom.example/a")) == 2
    assert len(FactCheck.objects.get().editions) == 1
    assert at_once(lambda by: withdraw(case=case, by=by, note="It was wrong.")) == 1
    assert FactCheck.objects.get().state == "withdrawn"
