from django.urls import path

from verdicts.web.webhooks import pages

urlpatterns = [path("projects/<slug:slug>/settings/webhooks/", pages.webhooks, name="webhooks")]
