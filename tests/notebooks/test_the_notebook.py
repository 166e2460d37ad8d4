import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_the_manuals_notebook_runs_and_keeps_its_promise():
    book = nbformat.read(ROOT / "docs" / "sign-off.ipynb", as_version=4)

    NotebookClient(book, timeout=300).execute(cwd=ROOT)

    outputs = [output for cell in book.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    by_vote, signed = map(float, re.findall(r"([0-9.]+)% wrong", printed))
    assert signed <= 5 < by_vote
    assert any("<p>Signed off." in output.get("data", {}).get("text/html", "") for output in outputs)
