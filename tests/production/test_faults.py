"""Real processes break under steady traffic. `Traffic.flowing` ends by checking that nothing was lost."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psycopg
import pytest

from tests.builders import claim
from tests.production.traffic import Traffic
from tests.servers import wait_for

pytestmark = pytest.mark.xdist_group("stack")


@pytest.fixture
def traffic(stack):
    return Traffic(stack)


@contextmanager
def results_are_held_up(stack):
    """Stops workers at the point where they have computed a batch and are about to store it."""
    with psycopg.connect(stack.env["DATABASE_URL"]) as blocker:
        blocker.execute("LOCK TABLE verdicts_verificationresult IN SHARE MODE")
        yield


def held_up(stack):
    return len(stack.query("SELECT 1 FROM pg_locks WHERE NOT granted AND locktype = 'relation'"))


def test_a_worker_is_killed_in_the_middle_of_a_batch(stack, traffic):
    with traffic.flowing():
        with results_are_held_up(stack):
            wait_for(lambda: held_up(stack))
            stack.kill("aggregation")
        stack.launch("aggregation")

    assert set(traffic.statuses) == {202}


def test_the_web_server_is_killed(stack, traffic):
    with traffic.flowing():
        stack.kill("web")
        traffic.wait_for_replies(2)
        stack.launch("web")

    assert set(traffic.statuses) == {202, None}


def stop(stack, traffic):
    stack.redis.stop()
    traffic.wait_for_replies(20)
    wait_for(lambda: "onnection refused" in stack.log_of("beat"))
    stack.redis.start()
    assert "Traceback" not in stack.log_of("beat")


def hang(stack, traffic):
    stack.redis.process.send_signal(signal.SIGSTOP)
    try:
        traffic.wait_for_replies(20)
    finally:
        stack.redis.process.send_signal(signal.SIGCONT)


def flush(stack, traffic):
    for _ in range(5):
        stack.redis.client.flushall()
        traffic.wait_for_replies(2)


@pytest.mark.parametrize("fault", [stop, hang, flush])
def test_cases_are_accepted_promptly_whatever_happens_to_redis(stack, traffic, fault):
    with traffic.flowing():
        before = len(traffic.seconds)
        fault(stack, traffic)
        during = traffic.seconds[before:]

    assert set(traffic.statuses) == {202}
    assert max(during) < 2


def test_redis_stops_while_a_busy_worker_holds_a_message(stack, traffic):
    before = stack.log_of("aggregation").count("onnection refused")
    with results_are_held_up(stack):
        for busy in (1, 2):
            traffic.send([claim(f"held{busy}")])
            wait_for(lambda busy=busy: held_up(stack) >= busy)
        # With both of its processes busy, the worker keeps this one's message and listens for another.
        traffic.send([claim("waiting")])
        time.sleep(0.2)
        stack.redis.stop()
        wait_for(lambda: stack.log_of("aggregation").count("onnection refused") > before)
        stack.redis.start()

    with traffic.flowing():
        assert stack.running["aggregation"].poll() is None


def test_postgresql_crashes_and_restarts(stack, traffic):
    with traffic.flowing():
        stack.postgres.crash()
        try:
            traffic.wait_for_replies(3)
            page = httpx.get(f"{stack.address}/", cookies={"verdicts_session": "a" * 32}, trust_env=False)
            was_ready = stack.is_ready()
        finally:
            stack.postgres.start()

    assert set(traffic.statuses) == {202, 503}
    assert (was_ready, page.status_code, "Its database is away" in page.text) == (False, 503, True)


def test_messages_arrive_twice(stack, traffic):
    with traffic.flowing():
        for _ in range(5):
            # Another reader of the queue takes a real message, and puts it back many times.
            _, message = stack.redis.client.brpop("aggregation")
            stack.redis.client.lpush("aggregation", *[message] * 10)
            traffic.wait_for_replies(2)

    assert set(traffic.statuses) == {202}


def test_several_clients_post_the_same_cases_at_once(stack, traffic):
    def post(client):
        evidence = [{"key": "shared", "label": "entailment"}, {"key": f"own{client}", "label": "entailment"}]
        # In different orders, which is how deadlocks are made.
        traffic.send([claim(f"same{number}", evidence=evidence) for number in range(20)][:: (-1) ** client])

    with traffic.flowing(), ThreadPoolExecutor(8) as pool:
        list(pool.map(post, range(8)))

    cases = traffic.api.get(traffic.path + "cases/?q=same").json()["results"]
    assert set(traffic.statuses) == {202}
    assert [(case["revision"], case["result"]["counted"]) for case in cases] == [(8, 9)] * 20
