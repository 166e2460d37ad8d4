"""The worker inside `serve` takes new judgments from memory, and must come to what reading them back would."""

import json
from contextlib import suppress
from threading import Timer

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from kombu import Connection

from tests.builders import make_project, store
from tests.importing.test_short_cuts import CASES
from verdicts.models import judgment_model
from verdicts.site.embedded_worker import WaitingTransport
from verdicts.usecases.store.just_stored import JUST_STORED
from verdicts.usecases.work.aggregating import decide_all

FOR, AGAINST = ({"id": "c", "evidence": [{"label": label}]} for label in ("supports", "refutes"))


@pytest.fixture
def serving(transactional_db, monkeypatch):
    monkeypatch.setattr(JUST_STORED, "is_wanted", True)
    monkeypatch.setattr(JUST_STORED, "_judgments", {})


def results(project):
    return json.dumps([*project.cases.order_by("pk").values_list("status", "results__data")])


@pytest.mark.parametrize("kind", CASES)
def test_results_are_those_of_a_worker_that_reads_the_database(serving, kind):
    cases = [{"id": f"c{number}", **CASES[kind](number)} for number in range(9)]
    read, handed = make_project("read", kind), make_project("handed", kind)
    store(read, *cases, decide=False)
    store(handed, *cases, decide=False)

    did_read = []
    for project in (read, handed):
        with CaptureQueriesContext(connection) as captured:
            decide_all(project=project)
        did_read.append(any(judgment_model(kind)._meta.db_table in each["sql"] for each in captured))

    assert did_read == [True, False]
    assert results(handed) == results(read)


def test_a_case_that_was_replaced_meanwhile_is_read_back(serving, claims):
    store(claims, FOR, decide=False)
    handed = dict(JUST_STORED._judgments)
    store(claims, AGAINST, decide=False, replace=True)
    # As when another process has replaced it.
    JUST_STORED._judgments = handed

    decide_all()

    assert claims.cases.get().verdict == "REFUTED"


def test_a_case_that_comes_twice_in_one_request_has_all_its_judgments(serving, claims):
    more = {"id": "c", "evidence": [{"key": key, "label": "refutes"} for key in "ab"]}

    assert store(claims, FOR, more).verdict == "REFUTED"


def test_nothing_is_kept_of_a_request_that_failed(serving, claims):
    with suppress(ZeroDivisionError), transaction.atomic():
        store(claims, FOR, decide=False)
        raise ZeroDivisionError
    JUST_STORED.is_wanted = False

    assert store(claims, AGAINST).verdict == "REFUTED"


def test_the_broker_in_memory_waits_for_a_message_instead_of_polling(monkeypatch):
    asked, get = [], WaitingTransport.Channel._get
    monkeypatch.setattr(WaitingTransport.Channel, "_get", lambda *args: asked.append(1) or get(*args))
    with Connection(transport=WaitingTransport, transport_options={"polling_interval": 0}) as broker:
        queue = broker.SimpleQueue("waiting")
        Timer(0.1, queue.put, ["wake"]).start()

        assert queue.get(timeout=30).payload == "wake"

    assert 0 < len(asked) < 30
