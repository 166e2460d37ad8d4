from django.urls import include, path

from verdicts.web.judgments import alternatives

of_a_case = [
    path("alternatives/", alternatives.alternatives, name="case-alternatives"),
]
urlpatterns = [path("projects/<slug:slug>/cases/<int:pk>/", include(of_a_case))]
