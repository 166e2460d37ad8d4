from django.urls import include, path

urlpatterns = [
    path("", include("verdicts.api.urls")),
    path("", include("verdicts.web.urls")),
]
