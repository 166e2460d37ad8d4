"""A disk that a test can really fill."""

import errno
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest


class SmallDisk:
    """A file system of its own. Without the right to mount one, it is a plain folder that refuses to be filled."""

    def __init__(self, megabytes):
        self.folder = Path(tempfile.mkdtemp(prefix="verdicts-disk-"))
        self.folder.chmod(0o755)
        with suppress(FileNotFoundError):
            command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", self.folder]
            subprocess.run(command, capture_output=True)
        # Filling anything else would take the machine's own disk or memory.
        self.is_real = 0 < shutil.disk_usage(self.folder).total <= megabytes * 2**20

    def skip_unless_real(self):
        if not self.is_real:
            pytest.skip("mounting a small file system needs root on Linux")

    @contextmanager
    def full(self):
        assert self.is_real
        ballast = self.folder / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, check=_is_lack_of_space):
                _write_for_ever(file)
            yield
        finally:
            ballast.unlink()

    def remove(self):
        if self.folder.is_mount():
            subprocess.run(["umount", "--lazy", self.folder], check=True)
        self.folder.rmdir()


def _write_for_ever(file):
    while True:
        file.write(bytes(2**20))


def _is_lack_of_space(error):
    return error.errno == errno.ENOSPC
