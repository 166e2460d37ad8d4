"""Storing and aggregating items beside claims, in CPU time. Exits with 1 if items are slower.

python -m benchmarks.kinds
"""

import os
import sys
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

CASES, JUDGMENTS, ROUNDS = 1_000, 10, 8
LABELS = {"claim": ("entailment", "contradiction", "neutral"), "item": ("good", "bad", "unclear")}


def cases_of(list_name: str, labels: tuple[str, ...], batch: int) -> list[dict[str, Any]]:
    chance = Random(batch)

    def judgment(number: int) -> dict[str, Any]:
        return {
            "source": f"judge-{number}",
            "label": chance.choice(labels),
            "confidence": chance.uniform(0.5, 1),
        }

    return [
        {
            "id": f"{batch}-{number}",
            "text": f"Case {number}",
            list_name: list(map(judgment, range(JUDGMENTS))),
        }
        for number in range(CASES)
    ]


def main() -> int:
    import django

    django.setup()
    from aggregation.parsing import parse_case
    from verdicts.site.storage import prepare_database
    from verdicts.usecases.projects.configuring import create_project
    from verdicts.usecases.store.ingest import ingest
    from verdicts.usecases.work.aggregating import decide_all

    prepare_database()
    projects = {kind: create_project(slug=kind, kind=kind, by=None) for kind in LABELS}
    times: dict[str, list[tuple[float, float]]] = {kind: [] for kind in LABELS}
    for batch in range(ROUNDS):
        for kind, project in projects.items():
            sent, start = cases_of(project.spec.list_name, LABELS[kind], batch), process_time()
            ingest(project=project, cases=list(map(parse_case, sent)), by=None)
            stored = process_time()
            decide_all(project=project)
            times[kind].append((stored - start, process_time() - stored))
    best = {
        kind: [min(each) / CASES / JUDGMENTS * 1e6 for each in zip(*found, strict=True)]
        for kind, found in times.items()
    }
    for kind, (storing, aggregating) in best.items():
        print(f"{kind}: {storing:.1f} µs a judgment to store, and {aggregating:.1f} to aggregate")
    return int(sum(best["item"]) > sum(best["claim"]))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ.update(VERDICTS_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="verdicts.site.settings")
        sys.exit(main())
