from django.urls import path

from verdicts.web.importing import views

urlpatterns = [path("projects/<slug:slug>/import/", views.choose_file, name="import")]
