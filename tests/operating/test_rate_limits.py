from limits import RateLimitItemPerMinute

from tests.builders import PASSWORD, make_person
from tests.servers import Redis
from verdicts.usecases.operating import rates


def sign_in(client, username, password, address="192.0.2.1"):
    fields = {"username": username, "password": password}
    return client.post("/sign-in/", fields, headers={"X-Forwarded-For": f"{username}, {address}"}).status_code


def test_each_key_has_its_own_limit(api_as, settings):
    settings.API_CALLS_A_MINUTE = 3
    runaway, other = api_as(), api_as()

    replies = [runaway.get("/api/v1/projects/") for _ in range(4)]

    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert (replies[-1].json()["code"], 0 < int(replies[-1]["Retry-After"]) <= 60) == ("throttled", True)
    assert other.get("/api/v1/projects/").status_code == 200


def test_guessing_one_password_from_many_addresses_is_stopped(db, client):
    make_person("ana")
    make_person("ben")

    assert {sign_in(client, " ana", "guess", f"192.0.2.{number}") for number in range(10)} == {200}

    assert (sign_in(client, "ana", PASSWORD), sign_in(client, "ben", PASSWORD)) == (429, 302)


def test_guessing_at_many_names_from_one_address_is_stopped(db, client):
    make_person("ana")

    assert {sign_in(client, f"name{number}", "guess") for number in range(100)} == {200}

    assert (sign_in(client, "ana", PASSWORD), sign_in(client, "ana", PASSWORD, "192.0.2.2")) == (429, 302)


def test_limits_are_shared_through_redis_and_still_hold_without_it(settings, monkeypatch, request):
    server, once = Redis(), RateLimitItemPerMinute(1)
    request.addfinalizer(server.stop)
    settings.REDIS_URL = server.url
    monkeypatch.setattr(rates, "_quiet_until", 0.0)
    assert rates.spend(once, "ana") == 0
    rates.forget_all()
    assert rates.spend(once, "ana") > 0

    server.stop()

    assert [rates.spend(once, "ana") > 0 for _ in range(2)] == [False, True]
