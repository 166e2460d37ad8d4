"""Only PostgreSQL keeps the B-tree of likeness keys. On SQLite, each batch of claims rewrote most of its pages."""

from typing import Any

from django.db import migrations

from verdicts.models.fields import ResultField


def drop(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP INDEX claims_by_likeness")


def put_back(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(
        'CREATE INDEX IF NOT EXISTS claims_by_likeness ON verdicts_likenesskey ("key", case_id)'
    )


class Migration(migrations.Migration):
    dependencies = [("verdicts", "0017_list_indexes")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.RunPython(drop, put_back)],
            state_operations=[
                migrations.RemoveIndex("likenesskey", "claims_by_likeness"),
                # The same column as before.
                migrations.AlterField(
                    "verificationresult",
                    "data",
                    ResultField(null=True, help_text="An `aggregation.result.Result`; null after a failure."),
                ),
            ],
        )
    ]
