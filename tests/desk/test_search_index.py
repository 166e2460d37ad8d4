"""The index only makes a search quicker, so whatever happens to the cases, it must find what reading them would."""

import random

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import claim, make_person, store
from verdicts.models import trigrams
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.projects.search import CaseFilter, fold

LETTERS = "abAßİé中🙂\"'%_*-(\\: "
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has the index")


def found(project, words):
    return {case.external_id for case in CaseFilter({"q": words}, project=project).qs}


def plan_of(sql):
    with connection.cursor() as cursor:
        return " ".join(row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())


def plan_of_search(project, words):
    with CaptureQueriesContext(connection) as captured:
        found(project, words)
    return plan_of(captured[-1]["sql"])


def test_a_search_finds_what_reading_every_case_would(claims):
    chance, lead = random.Random(1), make_person("lead")
    texts = {}
    for _ in range(3):
        sent = {f"c{n}": "x" + "".join(chance.choices(LETTERS, k=30)) for n in chance.sample(range(60), 30)}
        last = store(claims, *(claim(id_, text=text) for id_, text in sent.items()), replace=True)
        delete_case(case=last, by=lead)
        texts |= sent
        del texts[last.external_id]

    for _ in range(200):
        start = chance.randrange(25)
        words = chance.choice([*texts.values()])[start : start + chance.randint(1, 7)]
        assert found(claims, words) == {
            id_
            for id_, text in texts.items()
            if all(word in fold(f"{id_}\n{text}") for word in fold(words).split())
        }, words
    if connection.vendor == "sqlite":
        # With the rank, this compares the index with the cases, and raises if anything is left over or missing.
        connection.cursor().execute(
            "INSERT INTO verdicts_case_trigrams (verdicts_case_trigrams, rank) VALUES ('integrity-check', 1)"
        )


@on_sqlite
def test_a_rare_word_is_looked_up_and_a_common_one_is_read_for(claims, monkeypatch):
    monkeypatch.setattr(trigrams, "MAX_HITS", 2)
    store(claims, claim("a", text="Moon bridge"), claim("b", text="Moon bridge"), claim("c", text="A bridge"))

    assert (found(claims, "moon"), found(claims, "bridge")) == ({"a", "b"}, {"a", "b", "c"})
    assert ["trigrams" in plan_of_search(claims, word) for word in ("moon", "bridge")] == [True, False]


@on_sqlite
def test_migrating_mends_an_index_that_has_lost_a_trigger(transactional_db, claims):
    connection.cursor().execute("DROP TRIGGER verdicts_case_trigrams_on_insert")
    store(claims, claim("missed", text="Moon"))
    assert found(claims, "moon") == {"missed"}

    call_command("migrate", verbosity=0)

    assert found(claims, "moon") == {"missed"}
    assert "trigrams" in plan_of_search(claims, "moon")


@on_sqlite
def test_storing_looks_cases_up_by_id_instead_of_reading_the_project(claims):
    with CaptureQueriesContext(connection) as captured:
        store(claims, *(claim(f"c{number}") for number in range(100)), decide=False)

    plans = [plan_of(each["sql"]) for each in captured if '"external_id" IN' in each["sql"]]
    assert ["external_id=?" in plan for plan in plans] == [True, True]
