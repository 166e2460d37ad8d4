from django.urls import include, path

from verdicts.web.judgments import alternatives, edits, viewer

of_a_case = [
    path("alternatives/", alternatives.alternatives, name="case-alternatives"),
    path("leave-out/", edits.submit, {"shape": edits.LeaveOutForm}, name="case-leave-out"),
    path("count-again/", edits.submit, {"shape": edits.CountAgainForm}, name="case-count-again"),
    path("merge/", edits.submit, {"shape": edits.MergeForm}, name="case-merge"),
    path("separate/", edits.submit, {"shape": edits.SeparateForm}, name="case-separate"),
    path("media/", edits.upload, name="case-upload"),
    path("media/<int:media_id>/", viewer.media_file, name="case-media"),
    path("moment/", viewer.moment, name="case-moment"),
    path("remote/", viewer.remote, name="case-remote"),
]
urlpatterns = [path("projects/<slug:slug>/cases/<int:pk>/", include(of_a_case))]
