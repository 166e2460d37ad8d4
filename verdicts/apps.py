from django.apps import AppConfig


class VerdictsConfig(AppConfig):
    name = "verdicts"
    verbose_name = "Verdict Desk"
    default_auto_field = "django.db.models.BigAutoField"
