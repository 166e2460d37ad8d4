"""Real processes break under steady traffic. `Traffic.flowing` ends by checking that nothing was lost."""

import signal
from concurrent.futures import ThreadPoolExecutor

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


def test_a_worker_is_killed_in_the_middle_of_a_batch(stack, traffic):
    with traffic.flowing():
        # The lock stops a worker at the point where it has computed a batch and is about to store it.
        with psycopg.connect(stack.env["DATABASE_URL"]) as blocker:
            blocker.execute("LOCK TABLE verdicts_verificationresult IN SHARE MODE")
            wait_for(
                lambda: stack.query("SELECT 1 FROM pg_locks WHERE NOT granted AND locktype = 'relation'")
            )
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
    stack.redis.start()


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
