import json
import os
import re
import shutil
import ssl
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from tests.builders import PASSWORD, claim
from tests.production.stack import LASTING, SECRET_KEY, SERVICES, Stack
from tests.production.traffic import Traffic
from tests.programs import ROOT, in_threads
from tests.servers import Postgres, free_port, program, wait_for
from verdicts.site.settings import CELERY_TASK_QUEUES

pytestmark = pytest.mark.xdist_group("stack")

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  upstream desk {{ server 127.0.0.1:{upstream}; }}
  server {{
    listen 127.0.0.1:{port} {tls}; ssl_certificate both.pem; ssl_certificate_key both.pem;
    location / {{ proxy_pass http://desk; {headers} }}
  }}
}}
"""


def test_compose_accepts_the_file_but_not_without_secrets(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def check(settings):
        (tmp_path / ".env").write_text(settings)
        command, plain = [program("docker-compose"), "config", "--quiet"], {"PATH": os.environ["PATH"]}
        return subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True, text=True)

    assert "set it in .env" in check("SECRET_KEY=b").stderr
    assert "set it in .env" in check("POSTGRES_PASSWORD=a").stderr
    assert check("POSTGRES_PASSWORD=a\nSECRET_KEY=b").returncode == 0


def test_every_queue_has_workers_of_its_own():
    queues = [re.findall(r"-Q (\S+)", str(service.get("command"))) for service in SERVICES.values()]

    assert sorted(filter(None, queues)) == sorted([queue] for queue in CELERY_TASK_QUEUES)


def test_every_service_passes_its_health_check(stack):
    for name in LASTING:
        wait_for(lambda name=name: stack.is_healthy(name))


def test_a_web_process_that_has_just_started_takes_many_calls_at_once(stack):
    stack.kill("web")
    wait_for(lambda: not stack.is_listening())
    stack.launch("web")
    wait_for(stack.is_listening)

    # They wait in the socket's backlog, and reach the threads together.
    statuses = in_threads(lambda _: stack.api(stack.key).get("projects/").status_code, 16)

    assert set(statuses) == {200}


def test_a_stuck_import_does_not_delay_a_verdict(stack):
    traffic = Traffic(stack)
    stack.kill("jobs")
    (stack.folder / "jobs.alive").unlink(missing_ok=True)
    assert not stack.is_healthy("jobs")
    upload = traffic.api.post(
        traffic.path + "imports/", files={"file": json.dumps(claim("from-a-file")).encode()}
    )
    traffic.send([claim("over-rest")])

    traffic.check_that_nothing_is_lost()
    assert traffic.api.get(upload.json()["url"]).json()["status"] == "queued"
    stack.launch("jobs")
    wait_for(lambda: traffic.api.get(traffic.path + "stats/").json()["decided"] == 2)


def test_metrics_count_the_work_of_other_processes(stack):
    traffic = Traffic(stack)
    traffic.send([claim("a"), claim("b", "entailment", "contradiction")])
    traffic.check_that_nothing_is_lost()

    families = text_string_to_metric_families(traffic.api.get(f"{stack.address}/metrics").text)

    samples = [each for family in families for each in family.samples if traffic.slug in each.labels.values()]
    found = {each.labels.get("status", each.name): each.value for each in samples}
    assert (found["verdicts_results_total"], found["verdicts_failures_total"], found["needs_review"]) == (
        2,
        0,
        1,
    )


def test_every_log_line_is_json_and_holds_no_secret(stack):
    link = stack.run("first_link").stdout.strip()
    assert httpx.get(link, trust_env=False).status_code == 200
    wait_for(lambda: '"route": "join"' in stack.log_of("web"))

    logs = "".join(stack.log_of(name) for name in LASTING)

    assert all({"time", "level", "message"} <= json.loads(line).keys() for line in logs.splitlines())
    secrets = (stack.key, SECRET_KEY, Postgres.PASSWORD, link.split("/")[-2])
    assert [secret for secret in secrets if secret in logs] == []


def test_the_deployment_checks_find_nothing(desk):
    desk.env |= {"PUBLIC_URL": "https://desk.example.org", "SECRET_KEY": SECRET_KEY}

    checked = desk.run("check", "--deploy", "--fail-level", "WARNING")

    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize(
    ("server", "scheme", "headers"),
    [
        ("gunicorn", "https", ""),
        ("serve", "https", "proxy_set_header Host $host; proxy_set_header X-Forwarded-Proto $scheme;"),
        ("serve", "http", ""),
    ],
)
def test_public_url_is_all_that_it_takes_behind_nginx(tmp_path, postgres, request, server, scheme, headers):
    desk, port, authority = Stack(tmp_path, postgres), free_port(), trustme.CA()
    request.addfinalizer(desk.stop)
    public = desk.env["PUBLIC_URL"] = f"{scheme}://localhost:{port}"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(tmp_path / "both.pem")
    config = NGINX.format(upstream=desk.port, port=port, tls="ssl" * (scheme == "https"), headers=headers)
    (tmp_path / "nginx.conf").write_text(config)
    desk.start(program("nginx"), "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf")
    if server == "gunicorn":
        desk.up("web")
    else:
        desk.start(*desk.command, "serve", "--port", str(desk.port))
        wait_for(desk.is_ready)
    trust = ssl.create_default_context()
    authority.configure_trust(trust)
    browser = httpx.Client(base_url=public, verify=trust, trust_env=False, follow_redirects=True)

    def submit(path, origin=public, **fields):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(path).text)[1]
        return browser.post(path, data=fields | {"csrfmiddlewaretoken": token}, headers={"Origin": origin})

    link = desk.run("first_link").stdout.strip()
    submit(urlsplit(link).path, username="ana", password1=PASSWORD, password2=PASSWORD)
    made = submit("/new-project/", name="News", kind="claim")

    assert (link.startswith(public), made.status_code, made.url) == (True, 200, f"{public}/projects/news/")
    assert ("Strict-Transport-Security" in made.headers) == (scheme == "https")
    assert browser.get("/static/css/base.css").status_code == 200
    assert submit("/new-project/", "https://elsewhere.example", name="No", kind="claim").status_code == 403
