import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("verdicts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="judging",
            name="again_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="judging",
            name="again_in",
            field=models.PositiveIntegerField(
                help_text="The revision at which someone asked for the case to be judged again.", null=True
            ),
        ),
    ]
