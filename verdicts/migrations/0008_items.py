import django.db.models.deletion
from django.db import migrations, models

import verdicts.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("verdicts", "0007_submissions_and_open_pages"),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("verdicts.case",),
        ),
        migrations.AddField(
            model_name="case",
            name="fields",
            field=verdicts.models.fields.JSONTextField(
                default=dict, help_text="Named texts for a reviewer to read."
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="seen_labels",
            field=verdicts.models.fields.JSONTextField(
                blank=True, default=list, help_text="Its own labels, as each first arrived."
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="kind",
            field=models.CharField(
                choices=[("claim", "Claim"), ("video", "Video"), ("question", "Question"), ("item", "Item")],
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("position", models.PositiveIntegerField()),
                ("added_in", models.PositiveIntegerField(help_text="The case's revision.")),
                ("replaced_in", models.PositiveIntegerField(help_text="The case's revision.", null=True)),
                ("source", models.CharField(blank=True, max_length=200)),
                ("metadata", verdicts.models.fields.JSONTextField(default=dict)),
                ("label", models.CharField(blank=True, max_length=200)),
                ("confidence", models.FloatField(null=True)),
                ("scores", verdicts.models.fields.JSONTextField(null=True)),
                ("error", models.TextField(blank=True)),
                ("reasoning", models.TextField(blank=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="verdicts.case"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("replaced_in__isnull", True)),
                        fields=("case", "key"),
                        name="one_vote_per_key",
                    )
                ],
            },
        ),
    ]
