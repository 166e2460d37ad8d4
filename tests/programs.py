"""Running the desk, and the servers that it works with, as real processes on loopback."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from django.db import connection

from tests.servers import wait_for

ROOT = Path(__file__).parent.parent
VERDICTS = (sys.executable, str(ROOT / "manage.py"))


def in_threads(work, count):
    """Runs `work(number)` in that many threads at once, each with its own database connection."""

    def run(number):
        try:
            return work(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


class Desk:
    """An installation with a data folder of its own."""

    def __init__(self, folder, command=VERDICTS):
        self.folder = folder
        self.command = command
        self.env = os.environ | {"VERDICTS_DATA_DIR": str(folder / "data")}
        self.processes = []

    def run(self, *arguments, stdin=None):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            input=stdin,
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def start(self, *command):
        """Gives the process, and the file that its output goes to."""
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("w") as file:
            self.processes.append(
                subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=file, stderr=file)
            )
        return self.processes[-1], log

    def serve(self, *arguments):
        self.server, self.log = self.start(*self.command, "serve", "--port", "0", *arguments)

        def address():
            assert self.server.poll() is None, self.log.read_text()
            return re.search(r"running at (\S+)/ ", self.log.read_text())

        self.address = wait_for(address)[1]

    def api(self, key):
        headers = {"Authorization": f"Bearer {key}"}
        return httpx.Client(base_url=f"{self.address}/api/v1/", headers=headers, timeout=60, trust_env=False)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
