"""How fast "Already checked" answers in a large project, and how often it finds a claim that was reworded.

    python -m benchmarks.like_claims FOLDER [--cases 100000]

Claims are invented, from 30,000 words whose frequencies fall off as a language's do, the commonest being the shortest.
"""

import random
from argparse import ArgumentParser
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles

from benchmarks.desks import BATCH, VerdictDesk, milliseconds

_chance = random.Random(0)
_WORDS = sorted(
    ("".join(_chance.choices("bcdfhklmnprtvaiou", k=_chance.randint(3, 11))) for _ in range(30_000)), key=len
)
_FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_SEARCHES = 200


def words_of_claim(number: int) -> list[str]:
    return random.Random(number).choices(_WORDS, cum_weights=_FREQUENCIES, k=12)


def search(desk: VerdictDesk, number: int, changed: int) -> tuple[float, bool]:
    """For a stored claim in another order, with some of its words changed. Gives the time, and whether it is found."""
    words = _chance.sample(words_of_claim(number), 12 - changed)
    text = " ".join(words + _chance.choices(_WORDS, cum_weights=_FREQUENCIES, k=changed))
    found: list[dict[str, str]] = []
    took = milliseconds(lambda: found.extend(desk.get(f"{desk.PROJECT}like-claims/", text=text)["results"]))
    return took, any(each["id"] == str(number) for each in found)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    desk = VerdictDesk(options.folder)
    try:
        for first in range(desk.count(), options.cases, BATCH):
            numbers = range(first, first + BATCH)
            desk.store(
                desk.encode([{"id": each, "text": " ".join(words_of_claim(each))} for each in numbers])
            )
        desk.drain()
        for changed in (0, 2, 4):
            tries = [search(desk, _chance.randrange(options.cases), changed) for _ in range(_SEARCHES)]
            times, found = zip(*tries, strict=True)
            print(
                f"{changed} of 12 words changed: {sum(found) / _SEARCHES:.0%} found, "
                f"median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms"
            )
    finally:
        desk.stop()


if __name__ == "__main__":
    main()
