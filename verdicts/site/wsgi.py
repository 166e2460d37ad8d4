import os

from django.core.wsgi import get_wsgi_application
from django.urls import resolve

from verdicts.site.tuning import share_one_heap, tune_garbage_collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdicts.site.settings")

application = get_wsgi_application()
# Load the views now, so that the first request need not, and the collector can pass over them.
resolve("/healthz")
tune_garbage_collector()
share_one_heap()
