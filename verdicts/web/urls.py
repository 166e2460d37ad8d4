from django.urls import include, path

from verdicts.web import accounts, case_list, case_page, projects, single_sign_on

urlpatterns = [
    path("", projects.home, name="home"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out/", accounts.SignOutView.as_view(), name="sign-out"),
    path("sso/", single_sign_on.start, name="sso"),
    path("sso/callback/", single_sign_on.callback, name="sso-callback"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("new-password/<str:token>/", accounts.new_password, name="new-password"),
    path("projects/<slug:slug>/", projects.overview, name="overview"),
    path("projects/<slug:slug>/cases/", case_list.case_list, name="case-list"),
    path("projects/<slug:slug>/cases/<int:pk>/", case_page.case_page, name="case"),
    path("", include("verdicts.web.browsing.urls")),
    path("", include("verdicts.web.importing.urls")),
    path("", include("verdicts.web.judging.urls")),
    path("", include("verdicts.web.judgments.urls")),
    path("", include("verdicts.web.learning.urls")),
    path("", include("verdicts.web.managing.urls")),
    path("", include("verdicts.web.reviewing.urls")),
    path("", include("verdicts.web.webhooks.urls")),
]
