from django.apps import AppConfig
from django.db.models.signals import post_migrate


class VerdictsConfig(AppConfig):
    name = "verdicts"
    verbose_name = "Verdict Desk"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from verdicts.models.fts_indexes import ensure_indexes
        from verdicts.models.lookup_tables import ensure_tables

        post_migrate.connect(ensure_indexes, sender=self)
        post_migrate.connect(ensure_tables, sender=self)
