"""The Celery application: `celery -A verdicts.site.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdicts.site.settings")


def make_app() -> Celery:
    made = Celery("verdicts")
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = make_app()
