"""The real settings, pointed at a scratch folder so that tests never touch a developer's own desk."""

import atexit
import os
import shutil
import tempfile

from tests.servers import Postgres

_scratch = tempfile.mkdtemp(prefix="verdicts-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
for _name in list(os.environ):
    if _name in ("DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "SECRET_KEY") or _name.startswith("VERDICTS_"):
        del os.environ[_name]
# Test processes already fill the cores, and BLAS threads that wait by spinning would slow them tenfold.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["VERDICTS_DATA_DIR"] = _scratch
if _on_postgres := os.environ.get("TEST_DATABASE") == "postgres":
    _server = Postgres(durable=False)
    atexit.register(_server.remove)
    os.environ["DATABASE_URL"] = _server.url()

from verdicts.site.settings import *  # noqa: E402, F403
from verdicts.site.settings import ALLOWED_HOSTS, DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)
if not _on_postgres:
    # A file, as in production: SQLite's shared in-memory database locks differently under threads.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# For tests that set PUBLIC_URL after the settings have been read.
ALLOWED_HOSTS += ["desk.example", "desk.example.org"]
