from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from verdicts.api import (
    aggregate,
    cases,
    comparing,
    errors,
    fact_checking,
    health,
    imports,
    judging,
    learning,
    media,
    panel,
    projects,
    rates,
    reviewing,
    sign_offs,
    team,
    webhooks,
)

of_a_case = [
    path("", cases.CaseView.as_view(), name="api-case"),
    path("history/", cases.HistoryView.as_view(), name="api-history"),
    path("flag/", reviewing.flag, name="api-flag"),
    path("reviews/", reviewing.review, name="api-reviews"),
    path("lease/", reviewing.LeaseView.as_view(), name="api-lease"),
    path("skip/", reviewing.skip, name="api-skip"),
    path("escalate/", reviewing.escalate, name="api-escalate"),
    path("appeal/", reviewing.appeal, name="api-appeal"),
    path("withdraw-appeal/", reviewing.withdraw, name="api-withdraw-appeal"),
    path("comments/", reviewing.comment, name="api-comments"),
    path("leave-out/", reviewing.leave_out, name="api-leave-out"),
    path("count-again/", reviewing.count_again, name="api-count-again"),
    path("merge/", reviewing.merge, name="api-merge"),
    path("separate/", reviewing.separate, name="api-separate"),
    path("retry/", reviewing.retry, name="api-retry"),
    path("judge-again/", reviewing.again, name="api-judge-again"),
    *media.routes,
    *fact_checking.routes_of_a_case,
]
in_a_project: list[URLPattern | URLResolver] = [
    path("", projects.ProjectDetailView.as_view(), name="api-project"),
    path("policy/", projects.PolicyView.as_view(), name="api-policy"),
    path("aggregate-again/", projects.AggregateAgainView.as_view(), name="api-aggregate-again"),
    path("stats/", projects.StatsView.as_view(), name="api-stats"),
    path("cases/", cases.CasesView.as_view(), name="api-cases"),
    path("cases/<int:pk>/", include(of_a_case)),
    path("export.<slug:extension>", cases.ExportView.as_view(), name="api-export"),
    path("queue/", reviewing.QueueView.as_view(), name="api-queue"),
    path("queue/next/", reviewing.NextView.as_view(), name="api-next"),
    *fact_checking.routes,
    *imports.routes,
    *judging.routes,
    *panel.routes,
    *learning.routes,
    *rates.routes,
    *comparing.routes,
    *sign_offs.routes,
    *team.routes,
    *webhooks.routes,
]
v1: list[URLPattern | URLResolver] = [
    path("aggregate/", aggregate.AggregateView.as_view(), name="api-aggregate"),
    path("projects/", projects.ProjectsView.as_view(), name="api-projects"),
    path("projects/<slug:slug>/", include(in_a_project)),
    *team.inbox_routes,
    re_path("", errors.unknown_route),
]
# Swagger UI styles its elements inline. Its page shows nothing that users wrote.
docs = csp_update({"style-src": [SELF, UNSAFE_INLINE]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)

urlpatterns = [
    path("api/v1/", include(v1)),
    path(
        "api/schema/",
        SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation),
        name="api-schema",
    ),
    path("api/docs/", docs, name="api-docs"),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
    path("metrics", health.MetricsView.as_view(), name="api-metrics"),
]
