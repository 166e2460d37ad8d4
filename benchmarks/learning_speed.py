"""The CPU time of `verdicts evaluate` and `verdicts fit`, beside that of `verdicts aggregate` on the same file.

    python -m benchmarks.learning_speed CLAIMS_FILE

The claims have gold. Each time is the least of three runs, and includes starting the command.
"""

import json
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from aggregation.labels import VOTE_OF
from aggregation.learning.evaluation import evaluate
from aggregation.learning.examples import Example
from aggregation.parsing import parse_case
from aggregation.policy import Policy
from benchmarks.processor_time import least_seconds
from verdicts.site.tuning import tune_garbage_collector

RUNS = 3
QUALITY_LABELS = 2_000


def judged_claims(judges: int) -> Iterator[dict[str, Any]]:
    chance = Random(0)
    skills = [chance.uniform(0.1, 0.35) for _ in range(judges)]
    for number, truth in enumerate(chance.choices(list(VOTE_OF), k=500)):
        evidence = [
            {
                "source": f"judge-{place}",
                "label": truth if chance.random() < skill else chance.choice(list(VOTE_OF)),
                "confidence": round(chance.uniform(0.5, 1), 3),
            }
            for place, skill in enumerate(skills)
        ]
        yield {"id": str(number), "gold": VOTE_OF[truth], "evidence": evidence}


def repeated(cases: list[dict[str, Any]], times: int) -> Iterator[dict[str, Any]]:
    return (case | {"id": f"{case['id']}-{copy}"} for copy in range(times) for case in cases)


def seconds(*arguments: object) -> float:
    return least_seconds([sys.executable, "-m", "verdicts", *map(str, arguments)], RUNS)


def compare(title: str, cases: Iterable[dict[str, Any]], command: str) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "cases.jsonl")
        path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
        flags = ["--out", Path(folder, "model.json")] if command == "fit" else []
        ours, baseline = seconds(command, path, *flags), seconds("aggregate", path)
    print(f"{command:9}{title:28}{ours:>8.2f}{baseline:>11.2f}{ours / baseline:>7.1f}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    with parser.parse_args().claims.open(encoding="utf-8") as lines:
        claims = [json.loads(line) for line in lines if line.strip()]
    print(f"{'':37}{'seconds':>8}{'aggregate':>11}{'ratio':>7}")
    for times in (1, 10):
        compare(f"{len(claims) * times:,} claims", repeated(claims, times), "evaluate")
    for judges in (10, 40, 80):
        compare(f"500 claims, {judges} judges", judged_claims(judges), "fit")
    examples = [
        Example(parse_case(case)) for case in islice(repeated(claims, QUALITY_LABELS), QUALITY_LABELS)
    ]
    tune_garbage_collector()  # As the worker that measures them does.
    start = time.process_time()
    evaluate(examples, Policy())
    print(
        f"The Quality page's figures, at {QUALITY_LABELS:,} labels: {time.process_time() - start:.2f} seconds"
    )


if __name__ == "__main__":
    main()
