"""Prometheus metrics. They are read from the database, so any web process speaks for all processes."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from verdicts.models import Case, CaseCount, Delivery, Facet, Job, JobStatus, Project, Status
from verdicts.usecases.operating.health import oldest_pending, stalled_queue
from verdicts.usecases.store.case_counts import FAILURES, RESULTS


class DeskCollector:
    def collect(self) -> Iterator[Metric]:
        yield from _of_projects()
        waiting = Delivery.objects.filter(due_at__isnull=False).aggregate(
            count=Count("pk"), since=Min("created_at")
        )
        for name, meaning, value in (
            ("backlog_age_seconds", "How long the oldest pending case has waited.", _age(oldest_pending())),
            ("stalled", "1 when work waits and no worker takes it.", stalled_queue() is not None),
            ("jobs_waiting", "Jobs that are queued or running.", Job.objects.exclude(due_at=None).count()),
            ("jobs_failed", "Failed jobs on record.", Job.objects.filter(status=JobStatus.FAILED).count()),
            ("judge_backlog", "Cases that wait for a judge.", Case.objects.with_the_judge().count()),
            ("webhooks_waiting", "Messages that are not delivered yet.", waiting["count"]),
            ("webhook_age_seconds", "How long the oldest of them has waited.", _age(waiting["since"])),
        ):
            yield GaugeMetricFamily(f"verdicts_{name}", meaning, value=value)


def _of_projects() -> Iterator[Metric]:
    rows = CaseCount.objects.filter(facet__in=(Facet.STATUS, Facet.WORK), project__in=Project.objects.all())
    counts = {(slug, name): cases for slug, name, cases in rows.values_list("project__slug", "name", "cases")}
    cases = GaugeMetricFamily("verdicts_cases", "Cases by status.", labels=["project", "status"])
    results = CounterMetricFamily("verdicts_results", "Revisions aggregated.", labels=["project"])
    failures = CounterMetricFamily(
        "verdicts_failures", "Revisions that failed to aggregate.", labels=["project"]
    )
    for slug in Project.objects.values_list("slug", flat=True):
        for status in Status.values:
            cases.add_metric([slug, status], counts.get((slug, status), 0))
        results.add_metric([slug], counts.get((slug, RESULTS), 0))
        failures.add_metric([slug], counts.get((slug, FAILURES), 0))
    yield from (cases, results, failures)


def _age(since: datetime | None) -> float:
    return (timezone.now() - since).total_seconds() if since else 0.0
