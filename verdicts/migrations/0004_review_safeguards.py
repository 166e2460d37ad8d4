import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("verdicts", "0003_column_mappings"),
    ]

    operations = [
        migrations.CreateModel(
            name="Auditor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="case_pending",
        ),
        migrations.AddField(
            model_name="case",
            name="gold_at",
            field=models.DateTimeField(help_text="When its gold last changed, if since it came.", null=True),
        ),
        migrations.AddField(
            model_name="case",
            name="is_rerun",
            field=models.BooleanField(
                default=False,
                help_text="It is pending only because its whole project is being aggregated again.",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="judged_at",
            field=models.DateTimeField(
                help_text="When its judgments last changed, if since it came.", null=True
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="seen_verdict",
            field=models.CharField(
                blank=True, help_text="The machine's verdict when that decision was made.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="policy",
            name="certified_at",
            field=models.DateTimeField(
                help_text="When the labels were read, if this version adopts a model that the desk fitted.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="alarm",
            field=models.TextField(
                blank=True, help_text="Why clearing has stopped, while audits contradict the budget."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="alarmed_at",
            field=models.DateTimeField(blank=True, help_text="When the last alarm was raised.", null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="typed",
            field=models.TextField(
                blank=True, help_text="How the reviewer spelled the answer, if not as `verdict` does."
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("decided_revision__lt", models.F("revision")), ("judge_due_at__isnull", True)
                ),
                fields=["project", "is_rerun", "updated_at"],
                name="case_pending",
            ),
        ),
        migrations.AddField(
            model_name="auditor",
            name="case",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="auditors",
                to="verdicts.case",
            ),
        ),
        migrations.AddField(
            model_name="auditor",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="audits",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="auditor",
            constraint=models.UniqueConstraint(fields=("case", "user"), name="one_audit_each"),
        ),
    ]
