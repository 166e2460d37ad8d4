"""Several people do something at the same moment, each on a database connection of their own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from verdicts.usecases.errors import Conflict


def at_once(act, people):
    """Gives how many of them got through."""
    start = Barrier(len(people))

    def press(person):
        start.wait()
        try:
            return bool(act(person))
        except Conflict:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        return sum(pool.map(press, people))
