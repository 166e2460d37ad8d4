from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("verdicts", "0008_items"),
    ]

    operations = [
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
                ],
                max_length=16,
            ),
        ),
    ]
