"""Indexes and running counts only make a list quicker, so it must hold what reading every case would find."""

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from tests.builders import claim, make_person, store
from verdicts.models import Hold, lookup_tables
from verdicts.models.metadata import HasMetadata
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.projects.configuring import create_project
from verdicts.usecases.projects.search import CaseFilter
from verdicts.usecases.store.locked_update import changing_all
from verdicts.web.case_list import in_order

on_postgres = pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has these")


def found(project, viewer=None, **asked):
    search = CaseFilter(asked, project=project, viewer=viewer)
    ids = {case.external_id for case in search.qs}
    assert search.quick_total() in (None, len(ids))
    return ids


def test_a_metadata_filter_follows_cases_as_they_change_and_go(claims):
    values = ["en", "", 7, 7.5, True, None, 'é\\"%', "x" * 9_000, {"a": 1}, [1]]
    other = create_project(slug="other", kind="claim", by=None)
    store(other, claim("elsewhere", metadata={"lang": "en"}))
    store(claims, *(claim(f"c{n}", metadata={"lang": each, "n": n}) for n, each in enumerate(values * 3)))
    store(claims, claim("c0", metadata={"lang": "es", "n": 0}), claim("joined", metadata={"lange": "n"}))
    delete_case(case=claims.cases.get(external_id="c10"), by=make_person("lead"))

    assert found(claims, **{"metadata.lang": "en"}) == {"c20"}
    for value in ("es", "7", "7.5", "true", "null", 'é\\"%', "x" * 9_000, '{"a":1}', "[1]", "EN"):
        read = claims.cases.filter(HasMetadata("lang", value)).values_list("external_id", flat=True)
        assert found(claims, **{"metadata.lang": value}) == set(read), value
    assert found(claims, **{"metadata.lang": "es", "metadata.n": "0", "q": "c0"}) == {"c0"}


def test_the_total_for_a_verdict_leaves_out_the_cases_whose_verdict_is_hidden(claims):
    store(claims, *(claim(f"c{number}") for number in range(4)))
    with changing_all(claims.cases.filter(external_id__in=("c0", "c1"))) as (audited, called):
        audited.is_audited, called.turn = True, 1
        audited.hold(Hold.AUDIT)
        called.hold(Hold.SIGN_OFF)
    search = CaseFilter({"verdict": audited.verdict}, project=claims, viewer=make_person("lead"))

    assert {case.external_id for case in search.qs} == {"c2", "c3"}
    assert search.quick_total() == 2


@on_postgres
@pytest.mark.parametrize(("sort", "index"), [("confidence", "least"), ("-confidence", "most")])
def test_sorting_by_confidence_can_be_read_from_an_index(claims, sort, index):
    connection.cursor().execute("SET LOCAL enable_sort = off")

    assert f"case_{index}_confident" in in_order(claims.cases.all(), sort)[:50].explain()


@on_postgres
def test_migrating_adds_the_index_for_counting_and_only_counting_reads_it(transactional_db, claims):
    connection.cursor().execute("DROP INDEX verdicts_case_metadata_counts")
    call_command("migrate", verbosity=0)
    store(claims, *(claim(f"c{number}", metadata={"language": "en"}) for number in range(400)))
    connection.cursor().execute("VACUUM ANALYZE verdicts_case_metadata")
    hits = lookup_tables.with_metadata(claims.pk, "language", "en")

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        assert len(hits.among(claims.cases.all())) == 400
        scans = "SELECT pg_stat_get_xact_numscans('verdicts_case_metadata_counts'::regclass)"
        before = cursor.execute(scans).fetchone()[0]
        assert hits.total() == 400
        assert (before, cursor.execute(scans).fetchone()[0]) == (0, 1)


@on_postgres
def test_search_works_where_the_extension_cannot_be_had_and_migrating_builds_its_index_later(
    transactional_db, claims, monkeypatch, caplog
):
    connection.cursor().execute("DROP TRIGGER verdicts_case_words_on_insert ON verdicts_case")
    with monkeypatch.context() as patch:
        patch.setattr(
            lookup_tables, "_WORDS", lookup_tables._WORDS._replace(preparation="CREATE EXTENSION absent")
        )
        call_command("migrate", verbosity=0)
    store(claims, claim("missed", text="Moon"))
    assert "Searches will read every case" in caplog.text
    assert (found(claims, q="moon"), lookup_tables.with_words(claims.pk, ["moon"])) == ({"missed"}, None)

    call_command("migrate", verbosity=0)

    assert found(claims, q="moon") == {"missed"}
    assert lookup_tables.with_words(claims.pk, ["moon"]).total() == 1
