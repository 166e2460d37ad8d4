from django.urls import include, path

from verdicts.web.webhooks import actions, pages

of_a_webhook = [
    path("", pages.webhook, name="webhook"),
    path("deliveries/<int:number>/", pages.delivery, name="delivery"),
    path("deliveries/<int:number>/resend/", actions.resend_one, name="resend-delivery"),
    path("resend-failed/", actions.resend_failed, name="resend-failed"),
    path("test/", actions.test, name="test-webhook"),
    path("pause/", actions.pause, name="pause-webhook"),
    path("resume/", actions.resume, name="resume-webhook"),
    path("rotate/", actions.rotate, name="rotate-secret"),
    path("delete/", actions.delete, name="delete-webhook"),
]
urlpatterns = [
    path("projects/<slug:slug>/settings/webhooks/", pages.webhooks, name="webhooks"),
    path("projects/<slug:slug>/settings/webhooks/<int:pk>/", include(of_a_webhook)),
]
