import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import verdicts.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("verdicts", "0010_running_a_panel"),
    ]

    operations = [
        migrations.CreateModel(
            name="BatchCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=200)),
                ("revision", models.PositiveIntegerField()),
                ("has_left", models.BooleanField(default=False)),
                ("lot", models.FloatField(null=True)),
                ("rank", models.PositiveIntegerField(null=True)),
                ("turn", models.PositiveIntegerField(null=True)),
                (
                    "role",
                    models.CharField(
                        blank=True, help_text="An `aggregation.signing.progress.Role`.", max_length=16
                    ),
                ),
                (
                    "finding",
                    models.CharField(
                        blank=True, help_text="A `Finding`, once it has had its turn.", max_length=16
                    ),
                ),
                ("stake", models.FloatField(default=0)),
                ("review_number", models.BigIntegerField(default=0)),
                ("reviewer", models.CharField(blank=True, max_length=200)),
                ("reviewed_at", models.DateTimeField(null=True)),
                ("gold", models.TextField(blank=True)),
                ("answer", models.TextField(null=True)),
                ("machine_verdict", models.TextField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SignOff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("filters", verdicts.models.fields.JSONTextField(default=dict)),
                ("max_error", models.FloatField()),
                ("confidence", models.FloatField()),
                (
                    "earlier_attempts",
                    models.PositiveIntegerField(
                        help_text="Abandoned ones on these cases, which used up some risk."
                    ),
                ),
                (
                    "seed",
                    models.CharField(
                        help_text="Of the random order. It is secret while this is open.", max_length=32
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("signed", "Signed"), ("abandoned", "Abandoned")],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                ("reason", models.TextField(blank=True, help_text="Why it was abandoned.")),
                (
                    "fitted_on",
                    models.PositiveIntegerField(help_text="How many labels its latest model had.", null=True),
                ),
                (
                    "fixed_at",
                    models.DateTimeField(help_text="When the machine's verdicts were fixed.", null=True),
                ),
                ("first_cases", models.PositiveIntegerField(help_text="How many it began with.")),
                ("cases", models.PositiveIntegerField()),
                (
                    "labelled",
                    models.PositiveIntegerField(help_text="How many had a decision or gold from the start."),
                ),
                ("reviewed", models.PositiveIntegerField(default=0)),
                ("error_bound", models.FloatField(default=1.0)),
                (
                    "curve",
                    verdicts.models.fields.JSONTextField(
                        default=list, help_text="Pairs of `reviewed` and `error_bound`."
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="case",
            name="sign_off",
            field=models.BigIntegerField(help_text="The latest that it is in, until it changes.", null=True),
        ),
        migrations.AddField(
            model_name="case",
            name="signed_verdict",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="case",
            name="turn",
            field=models.PositiveIntegerField(
                help_text="While that sign-off waits for its review.", null=True
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="open_sign_off",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("received", "Received"),
                    ("imported", "Imported"),
                    ("uploaded", "Uploaded"),
                    ("judged", "Judged"),
                    ("flagged", "Flagged"),
                    ("commented", "Commented"),
                    ("assigned", "Assigned"),
                    ("skipped", "Skipped"),
                    ("escalated", "Escalated"),
                    ("reopened", "Reopened"),
                    ("left_out", "Left Out"),
                    ("counted_again", "Counted Again"),
                    ("merged", "Merged"),
                    ("separated", "Separated"),
                    ("signed", "Signed"),
                    ("undecidable", "Undecidable"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import"),
                    ("draw_audits", "Draw Audits"),
                    ("fit", "Fit"),
                    ("watch_budget", "Watch Budget"),
                    ("evaluate", "Evaluate"),
                    ("assess", "Assess"),
                    ("weigh", "Weigh"),
                    ("index", "Index"),
                    ("sign_off", "Sign Off"),
                    ("try_panel", "Try Panel"),
                    ("run_panel", "Run Panel"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("sign_off__isnull", False)),
                fields=["sign_off"],
                name="case_in_a_sign_off",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("turn__isnull", False)), fields=["project", "turn"], name="case_called"
            ),
        ),
        migrations.AddField(
            model_name="batchcase",
            name="case",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="batches",
                to="verdicts.case",
            ),
        ),
        migrations.AddField(
            model_name="signoff",
            name="by",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="signoff",
            name="policy",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="verdicts.policy",
            ),
        ),
        migrations.AddField(
            model_name="signoff",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="sign_offs", to="verdicts.project"
            ),
        ),
        migrations.AddField(
            model_name="batchcase",
            name="sign_off",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batch",
                to="verdicts.signoff",
            ),
        ),
        migrations.AddConstraint(
            model_name="signoff",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")), fields=("project",), name="one_open_sign_off"
            ),
        ),
        migrations.AddIndex(
            model_name="batchcase",
            index=models.Index(
                condition=models.Q(("lot__isnull", False)), fields=["sign_off", "lot"], name="batch_by_lot"
            ),
        ),
        migrations.AddIndex(
            model_name="batchcase",
            index=models.Index(
                condition=models.Q(("rank__isnull", False)), fields=["sign_off", "rank"], name="batch_by_rank"
            ),
        ),
        migrations.AddConstraint(
            model_name="batchcase",
            constraint=models.UniqueConstraint(fields=("sign_off", "case"), name="once_in_a_batch"),
        ),
        migrations.AddConstraint(
            model_name="batchcase",
            constraint=models.UniqueConstraint(fields=("sign_off", "turn"), name="one_case_a_turn"),
        ),
    ]
