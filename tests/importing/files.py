"""Short ways to write, import and export files."""

import io
import json

from verdicts.formats.reading import ReadOptions, open_cases
from verdicts.usecases.exporting import export_cases
from verdicts.usecases.importing.files import import_file


def lines(*records):
    return "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in records).encode()


def run_import(project, content, by=None, **options):
    with open_cases(io.BytesIO(content), ReadOptions(kind=project.kind)) as file:
        return import_file(file=file, project=project, by=by, **options)


def exported(project):
    chunks = export_cases(project=project, cases=project.cases.all(), format="jsonl", pages="", by=None)
    return [json.loads(line) for line in b"".join(chunks).splitlines()]
