"""What the migrations work out for a desk that the first release left in these states."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASE = Path(__file__).parent / "fee5c31"
_REPORT = """
import json
from verdicts.models import *
from verdicts.usecases.store.case_counts import recount
def counts():
    return sorted(CaseCount.objects.exclude(cases=0).values_list("project", "facet", "minute", "name", "cases"))
before = counts()
for project in Project.objects.all():
    recount(project)
claims, learned = Case.objects.filter(project__slug="claims"), Project.objects.get(slug="learned")
print(json.dumps({
    "counts_hold": before == counts(),
    "stray": claims.get(external_id="flagged").holds,
    "reopened": claims.values_list("verdict", "seen_verdict").get(external_id="reopened"),
    "judged_again": sorted(claims.exclude(judged_at=None).values_list("external_id", flat=True)),
    "alarm": [learned.alarm, learned.alarmed_at == learned.policy.created_at],
}))
"""


def test_the_new_columns_and_the_counts_are_filled_in(desk):
    folder = Path(desk.env["VERDICTS_DATA_DIR"])
    shutil.unpack_archive(RELEASE / "data.zip", folder)
    with closing(sqlite3.connect(folder / "verdicts.sqlite3")) as database, database:
        database.execute("UPDATE verdicts_case SET holds = ',assigned,' WHERE holds = ',flagged,'")
        database.execute("UPDATE verdicts_casecount SET name = 'assigned' WHERE name = 'flagged'")
        database.execute(
            "UPDATE verdicts_policy SET settings = json_set(settings, '$.model.budget', json(?)) "
            "WHERE settings ->> '$.strategy' = 'learned'",
            [json.dumps({"max_error": 0.25, "reason": "Audits contradict it: 9 of 9."})],
        )

    done = desk.run("shell", "--no-imports", "-c", _REPORT)

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "counts_hold": True,
        "stray": ["handed_back"],
        "reopened": ["REFUTED", "SUPPORTED"],
        "judged_again": ["grown", "reopened", "replaced"],
        "alarm": ["Audits contradict it: 9 of 9.", True],
    }
