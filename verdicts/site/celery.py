"""The Celery application: `celery -A verdicts.site.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdicts.site.settings")

app = Celery("verdicts")
app.config_from_object("django.conf:settings", namespace="CELERY")
