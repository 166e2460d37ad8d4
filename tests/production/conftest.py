import pytest

from tests.production.disks import SmallDisk
from tests.production.stack import LASTING, Stack
from tests.servers import Postgres


@pytest.fixture(scope="package")
def postgres_disk():
    disk = SmallDisk(megabytes=512)
    yield disk
    disk.remove()


@pytest.fixture(scope="package")
def postgres(postgres_disk):
    server = Postgres(parent=postgres_disk.folder)
    yield server
    server.remove()


@pytest.fixture(scope="package")
def stack(tmp_path_factory, postgres):
    """Every service of the compose file. A test that breaks one mends it before it ends."""
    stack = Stack(tmp_path_factory.mktemp("stack"), postgres)
    try:
        stack.up(*LASTING)
        yield stack
    finally:
        stack.stop()
