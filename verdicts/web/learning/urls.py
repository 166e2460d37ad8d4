from django.urls import path

from verdicts.web.learning import views

urlpatterns = [
    path("projects/<slug:slug>/quality/", views.quality, name="quality"),
    path("projects/<slug:slug>/quality/fit/", views.fit, name="fit-model"),
    path("projects/<slug:slug>/quality/adopt/", views.adopt, name="adopt-model"),
    path("projects/<slug:slug>/quality/dismiss/", views.dismiss, name="dismiss-model"),
    path("projects/<slug:slug>/quality/roll-back/", views.go_back, name="roll-back-model"),
]
