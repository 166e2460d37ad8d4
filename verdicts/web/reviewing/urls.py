from django.urls import path

from verdicts.web.reviewing import actions, queue

_CASE = "projects/<slug:slug>/cases/<int:pk>/"

urlpatterns = [
    path("projects/<slug:slug>/queue/", queue.queue_page, name="queue"),
    path(f"{_CASE}decide/", actions.decide, name="decide-case"),
    path(f"{_CASE}skip/", actions.skip, name="skip-case"),
    path(f"{_CASE}escalate/", actions.escalate, name="escalate-case"),
    path(f"{_CASE}flag/", actions.send_to_review, name="flag-case"),
    path(f"{_CASE}comment/", actions.comment, name="comment-on-case"),
    path(f"{_CASE}lease/", actions.lease, name="lease-case"),
]
