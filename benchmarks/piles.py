"""Seeded, invented items whose truth is known."""

from random import Random
from typing import Any

SKILLS = {"sharp": 0.97, "fair": 0.75, "loose": 0.65}
OTHER = {"yes": "no", "no": "yes"}


def pile(
    count: int, *, seed: int = 0, skills: dict[str, float] = SKILLS, fooled: float = 0.0
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The cases and their truth. On the share `fooled` of them, all the judges agree and are wrong."""
    chance, cases, truth = Random(seed), [], {}
    traps = set(chance.sample(range(count), round(fooled * count)))
    for number in range(count):
        label = truth[f"i{number}"] = chance.choice(["yes", "no"])
        votes = [
            {
                "source": name,
                "label": label if number not in traps and chance.random() < skill else OTHER[label],
            }
            for name, skill in skills.items()
        ]
        cases.append({"id": f"i{number}", "text": f"Item {number}", "votes": votes})
    return cases, truth


def wrong_share(verdicts: dict[str, str | None], truth: dict[str, str]) -> float:
    return sum(verdicts[id_] != label for id_, label in truth.items()) / len(truth)
