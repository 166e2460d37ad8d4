import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from aggregation import *
aggregate({"candidates": [{"text": "Answer: 1"}]})
print(sorted({"django", "celery", "rest_framework", "verdicts"} & set(sys.modules)))
"""


def test_using_the_package_never_imports_django():
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, text=True, check=True
    )

    assert done.stdout.strip() == "[]"
