from django.urls import path

from verdicts.web.browsing import download, views

urlpatterns = [
    path("projects/<slug:slug>/cases/flag/", views.flag_selected, name="flag-cases"),
    path("projects/<slug:slug>/cases/assign/", views.assign, name="assign-cases"),
    path("projects/<slug:slug>/filters/save/", views.save, name="save-filter"),
    path("projects/<slug:slug>/filters/delete/", views.delete, name="delete-filter"),
    path("projects/<slug:slug>/export.<slug:format>", download.download, name="download-cases"),
]
