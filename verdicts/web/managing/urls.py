from django.urls import path

from verdicts.web.managing import new_case, projects

urlpatterns = [
    path("new-project/", projects.new_project, name="new-project"),
    path("projects/<slug:slug>/cases/new/", new_case.new_case, name="new-case"),
    path("projects/<slug:slug>/settings/", projects.general, name="settings"),
]
