"""PostgreSQL and Redis as processes on free loopback ports."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import redis

# Debian keeps these outside an ordinary user's PATH.
_MORE_PLACES = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), "/usr/sbin"]


def program(name):
    if not (found := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *_MORE_PLACES]))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def _answers(url):
    with suppress(psycopg.OperationalError), psycopg.connect(url):
        return True
    return False


class Postgres:
    PASSWORD = "postgres-test-password"

    def __init__(self, *, durable=True, parent=None):
        initdb = program("initdb")
        self.folder, self.port, self.durable = (
            Path(tempfile.mkdtemp(prefix="verdicts-pg-", dir=parent)),
            free_port(),
            durable,
        )
        # PostgreSQL refuses to run as root.
        self.options = {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        command = [
            initdb,
            "-D",
            "data",
            "-U",
            "verdicts",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "-N",
        ]
        subprocess.run(command, check=True, capture_output=True, **self.options)
        self.start()

    def url(self, database="postgres"):
        return f"postgres://verdicts:{self.PASSWORD}@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command + ["-F"] * (not self.durable), stderr=log, **self.options)
        wait_for(lambda: _answers(self.url()))

    def new_database(self):
        name = f"desk_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def crash(self):
        """An immediate shutdown, so the next start has to recover from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder, ignore_errors=True)


class PgBouncer:
    """In transaction mode. It wipes a connection after each transaction, as if the next always got another."""

    def __init__(self, postgres):
        command, self.port = program("pgbouncer"), free_port()
        self.postgres, config = postgres, postgres.folder / f"pgbouncer-{self.port}.ini"
        (postgres.folder / "users").write_text(f'"verdicts" "{postgres.PASSWORD}"')
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\nserver_reset_query_always = 1\n"
        )
        self.process = subprocess.Popen([command, "-q", config], **postgres.options)
        wait_for(lambda: _answers(self.before(postgres.url())))

    def before(self, url):
        return url.replace(f":{self.postgres.port}/", f":{self.port}/")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis:
    def __init__(self, certificate=None):
        """With a file that holds a key and its certificate, it speaks only TLS."""
        self.port, self.certificate = free_port(), certificate
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url + "?ssl_cert_reqs=none" * bool(certificate))
        self.start()

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--save", "", "--port"]
        if self.certificate:
            command += ["0", "--tls-cert-file", self.certificate, "--tls-key-file", self.certificate]
            command += ["--tls-auth-clients", "no", "--tls-port"]
        command.append(str(self.port))
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
        return False

    def stop(self):
        self.process.kill()
        self.process.wait()
