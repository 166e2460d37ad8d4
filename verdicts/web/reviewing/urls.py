from django.urls import path

from verdicts.web import case_page

urlpatterns = [path("projects/<slug:slug>/cases/<int:pk>/flag/", case_page.flag, name="flag-case")]
