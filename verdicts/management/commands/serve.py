import os
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from django.urls import reverse

from aggregation.progress import progress_bar
from verdicts.demo import load_demo
from verdicts.judges.settings import variable_of
from verdicts.management.base import DeskCommand
from verdicts.site import embedded_worker
from verdicts.site.storage import prepare_database
from verdicts.site.web_server import make_server
from verdicts.usecases.people.invitations import invite_first_person
from verdicts.usecases.store.just_stored import JUST_STORED
from verdicts.usecases.work.wake import wake_worker

_EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(DeskCommand):
    # It migrates any database, not only the embedded one.
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add three projects of invented cases")
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)"
        )
        parser.add_argument(
            "--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)"
        )
        parser.add_argument("--nli-model", metavar="MODEL", help="the claims' judge, by hub name or folder")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["nli_model"]:
            os.environ[variable_of("nli_model")] = options["nli_model"]
        listener = _listen(options["host"], options["port"])
        prepare_database(migrate=True)
        if options["demo"]:
            with progress_bar("Adding the demo"):
                load_demo()
        server = make_server(listener)
        JUST_STORED.is_wanted = True
        embedded_worker.start()
        wake_worker()
        self._announce(options["host"], listener.getsockname()[1])
        connection.close()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()

    def _announce(self, host: str, port: int) -> None:
        name = "localhost" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        address = settings.PUBLIC_URL or f"http://{name}:{port}"
        self.say(f"Verdict Desk is running at {address}/ with its data in {settings.DATA_DIR}")
        if host in _EVERY_INTERFACE and not settings.PUBLIC_URL:
            self.say("To reach it from other machines, set PUBLIC_URL to the address that they use.")
        if token := invite_first_person():
            self.say(
                f"Create the first account with this one-time link:\n\n  {address}{reverse('join', args=[token])}\n"
            )


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"cannot listen on {host} port {port}: {error}. Choose another --host or --port."
        ) from None
