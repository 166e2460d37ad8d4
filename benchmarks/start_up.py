"""The CPU time that it takes to start, in this checkout and in others.

    python -m benchmarks.start_up [CHECKOUT ...]

Each time is the least of five runs, with the bytecode compiled as it is in an installation.
"""

import json
import os
import sys
from argparse import ArgumentParser
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processor_time import least_seconds

RUNS = 5
CLAIM = {"evidence": [{"label": "entailment", "confidence": 0.9}]}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path)
    checkouts = [each.resolve() for each in (Path(__file__).parent.parent, *parser.parse_args().checkouts)]
    for checkout in checkouts:
        for package in ("aggregation", "verdicts"):
            compile_dir(checkout / package, quiet=1)
    print(f"{'':40}", *(f"{each.name:>10}" for each in checkouts))
    with TemporaryDirectory() as folder:
        Path(folder, "claim.json").write_text(json.dumps(CLAIM), encoding="utf-8")
        for title, arguments in {
            "verdicts --help": ("-m", "verdicts", "--help"),
            "verdicts aggregate, on one claim": ("-m", "verdicts", "aggregate", "claim.json"),
            "import aggregation": ("-c", "import aggregation"),
            "The same, and aggregating one claim": ("-c", f"import aggregation as a; a.aggregate({CLAIM})"),
        }.items():
            places = (os.environ | {"PYTHONPATH": str(each)} for each in checkouts)
            taken = [least_seconds([sys.executable, *arguments], RUNS, folder, env) for env in places]
            print(f"{title:40}", *(f"{each:>10.2f}" for each in taken), flush=True)


if __name__ == "__main__":
    main()
