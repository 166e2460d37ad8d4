"""What a sign-off costs on real files, and how often its limit is broken on invented ones.

python -m benchmarks.sign_off DATA_FOLDER [--seeds 20] [--runs 150]
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean
from typing import Any

from aggregation import sign_off
from aggregation.many.batches import read_batch
from benchmarks.piles import pile, wrong_share
from verdicts.management.sign_off_replay import replay

REAL = [
    ("items-trivia", 0.05),
    ("items-trivia", 0.02),
    ("items-llmbar", 0.05),
    ("questions-gsm8k", 0.05),
    ("questions-mmlu-pro", 0.05),
    ("claims-factcheck", 0.05),
    ("videos-detectors", 0.05),
]
AGREED = dict.fromkeys("abc", 1.0)
INVENTED: dict[str, dict[str, Any]] = {
    "All agree; 5.5% wrong": {"skills": AGREED, "fooled": 0.055},
    "All agree; 7% wrong": {"skills": AGREED, "fooled": 0.07},
    "All agree; 12% wrong": {"skills": AGREED, "fooled": 0.12},
    "Noisy, and all wrong on 5%": {"fooled": 0.05},
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--runs", type=int, default=150)
    options = parser.parse_args()
    for name, limit in REAL if options.seeds else ():
        sent = map(json.loads, (options.data / f"{name}.jsonl").read_text().splitlines())
        cases, policy = read_batch([case for case in sent if case.get("gold") is not None], None)
        runs = [replay(cases, policy, limit, seed) for seed in range(options.seeds)]
        reviewed, wrong = (
            [len(run["reviewed"]) / len(cases) for run in runs],
            [run["wrong"] / len(cases) for run in runs],
        )
        print(
            f"{name} at {limit:.0%}: {fmean(reviewed):.1%} reviewed ({min(reviewed):.0%} to {max(reviewed):.0%}), "
            f"{fmean(wrong):.1%} wrong, limit broken in {sum(each > limit for each in wrong)} of {len(runs)}",
            flush=True,
        )
    for name, world in INVENTED.items() if options.runs else ():
        invented, truth = pile(400, **world)
        records = (sign_off(invented, truth.get, max_error=0.05, seed=seed) for seed in range(options.runs))
        broken = sum(wrong_share(record["verdicts"], truth) > 0.05 for record in records)
        print(f"{name}: a limit of 5% broken in {broken} of {options.runs}", flush=True)


if __name__ == "__main__":
    main()
