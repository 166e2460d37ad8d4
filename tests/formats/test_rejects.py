import csv
import io
import json

from tests.formats.files import opened, read


def rejected(content):
    out = io.BytesIO()
    with opened(content) as cases:
        rejects = cases.rejects(out)
        for entry in cases:
            if entry.problems:
                rejects.add(entry, entry.problems)
    return rejects.suffix, out.getvalue().decode()


def test_a_tables_rejects_once_mended_give_what_the_mended_table_gives():
    table = (
        "id;claim;label;confidence;published_at\n"
        "a;=1+1;supports;1;03/04/2026\nb;B;refutes;92;25/04/2026\na;=1+1;oops;;\nb;B;refutes;80;\n"
    )
    suffix, text = rejected(table)
    header, first, second = csv.reader(io.StringIO(text))
    assert (suffix, header[0], first[0], first[2]) == (".csv", "\ufeffimport_problems", "", "'=1+1")
    assert second[0].startswith("line 4, case 'a', label")
    assert read(text.replace("oops", "neutral")) == read(table.replace("oops", "neutral"))[:1]
    assert rejected(text)[1].count("import_problems") == 1


def test_json_rejects_keep_broken_lines_and_can_be_mended():
    good, bad = (json.dumps({"id": label, "frames": [{"label": label}]}) for label in ("fake", "oops"))
    suffix, text = rejected(f'{good}\n{bad}\n{{"id": \n')
    mendable, broken = text.splitlines()
    assert (suffix, broken) == (".jsonl", '{"id":')
    assert json.loads(mendable)["import_problems"][0].startswith("line 2")
    assert read(mendable.replace("oops", "fake")) == read(good)
