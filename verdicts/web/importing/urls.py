from django.urls import path

from verdicts.web.importing import views

urlpatterns = [
    path("projects/<slug:slug>/import/", views.choose_file, name="import"),
    path("projects/<slug:slug>/import/<int:pk>/", views.upload_page, name="upload"),
    path("projects/<slug:slug>/import/<int:pk>/good/", views.import_good, name="import-good"),
    path("projects/<slug:slug>/import/<int:pk>/back/", views.back_to_preview, name="import-back"),
    path("projects/<slug:slug>/import/<int:pk>/policy/", views.take_policy, name="import-policy"),
    path("projects/<slug:slug>/import/<int:pk>/discard/", views.discard, name="import-discard"),
    path("projects/<slug:slug>/import/<int:pk>/rejects/", views.rejects, name="import-rejects"),
]
