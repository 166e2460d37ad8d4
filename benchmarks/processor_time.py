"""Timing a whole process by its CPU time, which other work on the machine disturbs least."""

import os
import subprocess
from collections.abc import Mapping, Sequence


def least_seconds(
    command: Sequence[str], runs: int, folder: str | None = None, env: Mapping[str, str] | None = None
) -> float:
    taken = []
    for _ in range(runs):
        before = _spent()
        subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
        taken.append(_spent() - before)
    return min(taken)


def _spent() -> float:
    times = os.times()
    return times.children_user + times.children_system
