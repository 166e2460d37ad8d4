from typing import Any

from django.db import migrations


def forget(apps: Any, schema_editor: Any) -> None:
    """Nothing keeps these counts any more, so they would go stale."""
    counts = apps.get_model("verdicts", "CaseCount").objects
    counts.filter(facet__in=("minute", "hour"), name="conflict").delete()


class Migration(migrations.Migration):
    dependencies = [("verdicts", "0015_running_a_team")]
    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
