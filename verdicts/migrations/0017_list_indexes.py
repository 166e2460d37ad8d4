from typing import Any

from django.db import migrations

# PostgreSQL only uses these two while the expression is the very one that the list sorts on.
_CONFIDENCE = (
    "(CASE WHEN NOT ((holds::text LIKE '%,audit,%' AND is_audited) OR turn IS NOT NULL) THEN confidence END)"
)
_INDEXES = {
    "case_by_verdict": "(project_id, final_verdict, id) WHERE final_verdict <> ''",
    "case_least_confident": f"(project_id, {_CONFIDENCE} ASC NULLS LAST, id DESC)",
    "case_most_confident": f"(project_id, {_CONFIDENCE} DESC NULLS LAST, id DESC)",
}


def add(apps: Any, schema_editor: Any) -> None:
    """Not on SQLite, whose one writer would pay for them with every case."""
    if schema_editor.connection.vendor == "postgresql":
        for name, columns in _INDEXES.items():
            schema_editor.execute(f"CREATE INDEX IF NOT EXISTS {name} ON verdicts_case {columns}", None)


def remove(apps: Any, schema_editor: Any) -> None:
    for name in _INDEXES:
        schema_editor.execute(f"DROP INDEX IF EXISTS {name}")


class Migration(migrations.Migration):
    dependencies = [("verdicts", "0016_forget_conflicts_over_time")]

    operations = [migrations.RunPython(add, remove)]
