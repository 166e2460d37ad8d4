"""The commands of docker-compose.yml, run as plain processes."""

import os
import shlex
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psycopg
import yaml

from tests.programs import ROOT, Desk
from tests.servers import Redis, free_port, wait_for

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SECRET_KEY = "a-secret-key-for-tests-only-which-is-long-enough-for-the-deployment-checks"
LASTING = [name for name, service in SERVICES.items() if "build" in service and name != "migrate"]


class Stack(Desk):
    def __init__(self, folder, postgres):
        super().__init__(folder)
        self.postgres, self.redis, self.port = postgres, Redis(), free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self.running = {}
        self.env |= {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "DATABASE_URL": postgres.new_database(),
            "REDIS_URL": self.redis.url,
            "SECRET_KEY": SECRET_KEY,
            "PUBLIC_URL": self.address,
            "VERDICTS_LOG_FORMAT": "json",
            "VERDICTS_LOG_LEVEL": "info",
        }
        self.env.pop("DJANGO_SETTINGS_MODULE", None)

    def _here(self, words):
        """The one difference from the containers: a free port on loopback."""
        here = f"127.0.0.1:{self.port}"
        return [word.replace("0.0.0.0:8000", here).replace("127.0.0.1:8000", here) for word in words]

    def _env_of(self, name):
        return self.env | {"VERDICTS_ALIVE_FILE": str(self.folder / f"{name}.alive")}

    def launch(self, name):
        command = self._here(shlex.split(SERVICES[name]["command"]))
        with (self.folder / f"{name}.log").open("a") as log:
            self.running[name] = subprocess.Popen(
                command,
                env=self._env_of(name),
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self.running[name]

    def up(self, *names):
        assert self.launch("migrate").wait() == 0, self.log_of("migrate")
        del self.running["migrate"]
        for name in names:
            self.launch(name)
        self.key = self.run("create_key", "pipeline").stdout.strip()
        wait_for(self.is_ready)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def is_ready(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.address}/readyz", trust_env=False, timeout=10).is_success
        return False

    def is_healthy(self, name):
        how, *words = SERVICES[name]["healthcheck"]["test"]
        command = ["sh", "-c", words[0].replace("$$", "$")] if how == "CMD-SHELL" else self._here(words)
        return subprocess.run(command, env=self._env_of(name), capture_output=True).returncode == 0

    def kill(self, name):
        """The service with its children, as when its container dies."""
        process = self.running.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def log_of(self, name):
        return (self.folder / f"{name}.log").read_text()

    def query(self, sql, *values):
        with psycopg.connect(self.env["DATABASE_URL"]) as connection:
            return connection.execute(sql, values or None).fetchall()

    def stop(self):
        super().stop()
        for name in list(self.running):
            self.kill(name)
        self.redis.stop()


class Embedded(Desk):
    """The default desk, on SQLite, with as much of a `Stack` as `Traffic` needs."""

    def up(self, data):
        self.env["VERDICTS_DATA_DIR"], self.database = str(data), data / "verdicts.sqlite3"
        self.key = self.run("create_key", "pipeline").stdout.strip()
        self.serve()

    def query(self, sql):
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql).fetchall()
