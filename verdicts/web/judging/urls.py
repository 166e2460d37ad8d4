from django.urls import include, path

from verdicts.web.judging import library, views

_in_a_project = [
    path("settings/judge/", views.judge, name="judge"),
    path("cases/<int:pk>/retry/", views.retry, name="retry-case"),
    path("cases/<int:pk>/judge-again/", views.again, name="judge-again"),
    path("library/", library.library, name="library"),
    path("library/add/", library.add, name="add-documents"),
    path("library/<slug:digest>/", library.document, name="document"),
    path("library/<slug:digest>/file/", library.download, name="document-file"),
    path("library/<slug:digest>/remove/", library.remove, name="remove-document"),
]
urlpatterns = [path("projects/<slug:slug>/", include(_in_a_project))]
