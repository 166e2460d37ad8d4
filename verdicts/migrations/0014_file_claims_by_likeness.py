"""Files the claims that a desk already holds, so that "Already checked" finds them."""

from typing import Any

from django.db import migrations

from verdicts.models.bulk import insert_rows
from verdicts.models.likeness import keys_to_file, words_of


def fill(apps: Any, schema_editor: Any) -> None:
    filed = apps.get_model("verdicts", "LikenessKey")
    filed._base_manager.all().delete()
    for project in apps.get_model("verdicts", "Project")._base_manager.filter(kind="claim"):
        claims, last = project.cases.order_by("pk").values_list("pk", "text"), 0
        while some := list(claims.filter(pk__gt=last)[:5_000]):
            rows = ((row, key) for row, text in some for key in keys_to_file(project.pk, words_of(text)))
            insert_rows(filed, ("case", "key"), rows)
            last = some[-1][0]


class Migration(migrations.Migration):
    dependencies = [("verdicts", "0013_fact_checks")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
