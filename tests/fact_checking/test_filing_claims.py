"""However a claim arrives, it is filed once under its keys, and the index of those keys stays true."""

import random

import pytest
from django.core.management import call_command
from django.db import connection

from tests.builders import make_person, make_project, store
from tests.importing.files import exported, lines, run_import
from verdicts.models import Case, LikenessKey
from verdicts.models.fts_indexes import LIKENESS_KEYS
from verdicts.models.likeness import keys_to_file, keys_to_try, words_of
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.store import likeness_index
from verdicts.usecases.store.likeness_index import filed_under
from verdicts.usecases.work.aggregating import decide_all

WORDS = [f"{start}{end}" for start in ("harbour", "ferry", "mayor", "tunnel") for end in "abcdefghijk"]


def claims_of(numbers, seed=0):
    chance = random.Random(seed)
    return [
        {"id": f"c{n}", "text": " ".join(chance.sample(WORDS, 6)), "evidence": [{"label": "neutral"}]}
        for n in numbers
    ]


def assert_all_are_filed():
    wanted = [
        (key, case.id)
        for case in Case.objects.all()
        for key in keys_to_file(case.project_id, words_of(case.text))
    ]
    assert {key < 0 for key, _ in wanted} == {True, False}
    assert sorted(LikenessKey.objects.values_list("key", "case")) == sorted(wanted)
    assert sorted(filed_under({key for key, _ in wanted})) == sorted(wanted)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(likeness_index, "_FILED_AT_ONCE", 5)


def test_a_large_batch_is_filed_when_it_is_aggregated_and_a_small_one_at_once(claims):
    store(claims, *claims_of(range(5)), decide=False)
    assert_all_are_filed()
    store(claims, *claims_of(range(5, 20)), decide=False)
    assert LikenessKey.objects.values("case").distinct().count() == 5

    decide_all()

    assert_all_are_filed()


def test_claims_that_are_reworded_or_deleted_before_or_after_their_first_result(claims):
    lead = make_person("lead")
    for seed, decide in enumerate((False, False, True, False, True)):
        delete_case(case=store(claims, *claims_of(range(20), seed), decide=decide, replace=True), by=lead)

    assert_all_are_filed()


def test_imported_and_restored_claims_are_filed(claims):
    run_import(claims, lines(*claims_of(range(20))))
    decide_all()
    run_import(make_project("restored", "claim"), lines(*exported(claims)), by=make_person("lead"))

    assert (Case.objects.count(), Case.objects.pending().count()) == (40, 0)
    assert_all_are_filed()


def test_the_longest_claim_tries_all_its_pairs_in_one_search(claims):
    case = store(claims, {"id": "long", "text": " ".join(WORDS), "evidence": [{"label": "neutral"}]})
    keys = keys_to_try(claims.pk, words_of(case.text))

    assert (len(keys), [row for _, row in filed_under(keys)]) == (780, [case.id] * 4)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has the index")
def test_claims_are_found_without_the_index_until_migrating_mends_it(transactional_db, claims):
    connection.cursor().execute(f"DROP TRIGGER {LIKENESS_KEYS.name}_on_insert")
    store(claims, *claims_of(range(20)))
    assert not LIKENESS_KEYS.is_kept()
    assert_all_are_filed()

    call_command("migrate", verbosity=0)

    assert LIKENESS_KEYS.is_kept()
    assert_all_are_filed()
