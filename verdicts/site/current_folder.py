"""The folder that the desk is started in holds the user's files, which are not ours to run.

This is imported before any library, so it imports nothing that Python has not loaded by itself.
"""

import os
import sys


class _Nothing:
    def find_spec(self, fullname: str, target: object = None) -> None:
        return None


def never_import_from_it() -> None:
    """Celery, gunicorn and `python -m` put it first on the path, again and again, so its finder is what goes."""
    try:
        folder = os.getcwd()  # noqa: PTH109
    except FileNotFoundError:
        return
    is_the_desks_own = __file__.startswith(os.path.join(folder, "verdicts", "site", ""))  # noqa: PTH118
    if not is_the_desks_own and folder not in sys.path[1:]:
        sys.path_importer_cache[folder] = _Nothing()
