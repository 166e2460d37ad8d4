"""The desk among what operators put around it: a connection pooler, TLS on Redis, and their own files."""

import re
import sys
from urllib.parse import quote, urlsplit

import httpx
import pytest
import trustme
from django.core.exceptions import ImproperlyConfigured

from tests.builders import PASSWORD, claim
from tests.production.stack import Stack
from tests.production.traffic import Traffic
from tests.servers import PgBouncer, Redis, wait_for
from verdicts.site.environment import redis_url

pytestmark = pytest.mark.xdist_group("stack")

TRY_REDIS = """
from limits import parse
from verdicts.usecases.operating.rates import spend
from verdicts.usecases.work.wake import wake_worker
wake_worker()
spend(parse("1/hour"), "someone")
"""


def plant_modules(folder):
    """Named like a library, a part of Python, and extras that libraries use if they are there."""
    for name in ("limits", "environ", "csv", "simplejson", "cchardet", "uvloop", "hiredis"):
        (folder / f"{name}.py").write_text(f"open({str(folder / 'was-run')!r}, 'a').write(__name__)")


def test_no_part_runs_a_file_of_the_current_folder(tmp_path, postgres, request):
    stack = Stack(tmp_path, postgres)
    request.addfinalizer(stack.stop)
    plant_modules(tmp_path)

    stack.up("web", "aggregation", "beat")
    for name in ("aggregation", "beat"):
        wait_for(lambda name=name: stack.is_healthy(name))
    stack.command = (sys.executable, "-m", "verdicts")
    stack.serve()

    assert not (tmp_path / "was-run").exists(), (tmp_path / "was-run").read_text()


def test_everything_works_behind_pgbouncer_in_transaction_mode(tmp_path, postgres, request):
    desk, pooler = Stack(tmp_path, postgres), PgBouncer(postgres)
    request.addfinalizer(pooler.stop)
    request.addfinalizer(desk.stop)
    desk.env["DATABASE_URL"] = pooler.before(desk.env["DATABASE_URL"])
    desk.serve("--port", str(desk.port))
    desk.key = desk.run("create_key", "pipeline").stdout.strip()
    link = wait_for(lambda: re.search(r"http\S+/join/\S+", desk.log.read_text()))[0]
    browser = httpx.Client(base_url=desk.address, trust_env=False)
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(link).text)[1]
    account = {"username": "ana", "password1": PASSWORD, "password2": PASSWORD}
    browser.post(urlsplit(link).path, data=account | {"csrfmiddlewaretoken": token})

    with (traffic := Traffic(desk)).flowing():
        traffic.send([claim(f"many{number}") for number in range(50)])

    cases = traffic.api.get(traffic.path + "cases/").json()["results"]
    assert {browser.get(case["page"]).status_code for case in cases[:5]} == {200}
    assert traffic.api.get(traffic.path + "export.csv").text.count("\nmany") == 50
    assert desk.run("recount").returncode == 0
    assert f"{len(traffic.revisions)} cases" in desk.run("backup", "desk.zip").stderr
    desk.env["DATABASE_URL"] = pooler.before(postgres.new_database())
    assert f"{len(traffic.revisions)} cases" in desk.run("restore", "desk.zip").stderr


@pytest.mark.parametrize(
    ("issued_to", "query", "is_reached"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={}", True),
        ("another.example", "?ssl_ca_certs={}", False),
        ("another.example", "?ssl_ca_certs={}&ssl_check_hostname=false", True),
        ("another.example", "?ssl_cert_reqs=none", True),
    ],
)
def test_the_broker_and_the_rate_limits_verify_the_certificate(desk, request, issued_to, query, is_reached):
    authority, trusted, both = trustme.CA(), desk.folder / "our ca.pem", desk.folder / "both.pem"
    authority.cert_pem.write_to_path(trusted)
    authority.issue_cert(issued_to).private_key_and_cert_chain_pem.write_to_path(both)
    server = Redis(both)
    request.addfinalizer(server.stop)
    desk.env["REDIS_URL"] = server.url + query.format(quote(str(trusted)))

    said = desk.run("shell", "-c", TRY_REDIS).stderr

    keys = server.client.keys()
    assert (b"aggregation" in keys, any(b"someone" in key for key in keys)) == (is_reached, is_reached), said
    assert said.count("certificate verify failed") == (0 if is_reached else 2)


@pytest.mark.parametrize("query", ["ssl_cert_reqs=requierd", "ssl_ca_certs=missing.pem"])
def test_a_slip_in_the_tls_options_stops_start_up(monkeypatch, query):
    monkeypatch.setenv("REDIS_URL", f"rediss://127.0.0.1/0?{query}")

    with pytest.raises(ImproperlyConfigured, match=query.partition("=")[0]):
        redis_url()
