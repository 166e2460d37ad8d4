"""Seeded, invented cases whose truth is known."""

from random import Random

from aggregation.learning.examples import Example
from aggregation.parsing import parse_case

LABELS = ("AI_GENERATED", "AUTHENTIC")


def videos(count, *, seed=0, skills=(("good", 0.95), ("coin", 0.5), ("liar", 0.3)), prefix="v"):
    """Each detector is right as often as its skill says."""
    chance = Random(seed)
    for number in range(count):
        truth = chance.randrange(2)
        frames = [
            {"source": name, "label": LABELS[truth if chance.random() < skill else 1 - truth]}
            for name, skill in skills
        ]
        yield {"id": f"{prefix}{number}", "gold": LABELS[truth], "frames": frames}


def questions(count, *, seed=0, prefix="q", easy=0.7):
    """An easy question is nearly always answered right. On a hard one, the candidates scatter."""
    chance = Random(seed)
    for number in range(count):
        skill = 0.95 if chance.random() < easy else 0.15
        answers = [0 if chance.random() < skill else chance.randint(1, 9) for _ in range(5)]
        candidates = [{"answer": str(number + each), "source": f"m{n}"} for n, each in enumerate(answers)]
        yield {"id": f"{prefix}{number}", "gold": str(number), "candidates": candidates}


def claims(count, *, seed=0, prefix="c"):
    """Four in five are true, and most passages are off topic."""
    chance = Random(seed)
    for number in range(count):
        is_true = chance.random() < 0.8
        telling = "entailment" if is_true else "contradiction"
        labels = [telling if chance.random() < 0.25 else "neutral" for _ in range(4)]
        evidence = [{"label": label, "confidence": round(chance.uniform(0.6, 1), 2)} for label in labels]
        yield {"id": f"{prefix}{number}", "gold": "SUPPORTED" if is_true else "REFUTED", "evidence": evidence}


def items(count, *, seed=0, skills=(0.9, 0.55, 0.55, 0.55, 0.55), labels=("yes", "no"), prefix="i"):
    """Judge `j0`, `j1` and so on is right as often as its skill says, and otherwise picks another label."""
    chance = Random(seed)
    for number in range(count):
        truth = chance.choice(labels)
        others = [label for label in labels if label != truth]
        votes = [
            {"source": f"j{place}", "label": truth if chance.random() < skill else chance.choice(others)}
            for place, skill in enumerate(skills)
        ]
        yield {"id": f"{prefix}{number}", "gold": truth, "votes": votes}


def examples(cases, *, is_random=True):
    return [Example(parse_case(case), is_random=is_random) for case in cases]


def without_gold(cases):
    return [{name: value for name, value in case.items() if name != "gold"} for case in cases]
