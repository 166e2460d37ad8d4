"""Works out, from what a desk already holds, the columns that the previous migration added."""

from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.db.models import Count, Q


def _in_runs(rows: Any) -> Iterator[Any]:
    last = 0
    while some := list(rows.filter(pk__gt=last).order_by("pk")[:500]):
        yield from some
        last = some[-1].pk


def _set_count(project: Any, facet: str, name: str, cases: int) -> None:
    project.counts.update_or_create(facet=facet, minute=0, name=name, defaults={"cases": cases})


def _fill_seen_verdicts(project: Any) -> None:
    decided = project.cases.filter(review__isnull=False)
    for case in _in_runs(decided.select_related("review__result").only("project", "review__result__data")):
        seen = (case.review.result.data or {}).get("verdict") or ""
        decided.filter(pk=case.pk).update(seen_verdict=seen if len(seen) <= 200 else f"{seen[:199]}…")
    if project.kind != "question":
        project.counts.filter(facet__in=("decided", "overruled")).delete()
        for facet, cases in (("decided", decided), ("overruled", decided.filter(is_overruled=True))):
            for name, count in cases.order_by().values_list("seen_verdict").annotate(Count("pk")):
                _set_count(project, facet, name, count)


def _hand_back_strays(project: Any) -> None:
    """Cases that wait as assigned, with no assignee."""
    strays = project.cases.filter(holds__has="assigned", assignee=None)
    if not strays.exists():
        return
    for case in _in_runs(strays.only("project", "holds")):
        holds = ["handed_back" if hold == "assigned" else hold for hold in case.holds]
        project.cases.filter(pk=case.pk).update(holds=holds)
    for hold in ("assigned", "handed_back"):
        held = project.cases.filter(holds__has=hold)
        _set_count(project, "flag", hold, held.count())
        _set_count(project, "reason", hold, held.filter(status="needs_review").count())


def _fill_alarm(project: Any) -> None:
    alarm = ""
    for policy in _in_runs(project.policies.filter(is_imported=False)):
        model = policy.settings.get("model") if policy.settings.get("strategy") == "learned" else None
        reason = ((model or {}).get("budget") or {}).get("reason", "")
        was, alarm = alarm, reason if reason.startswith("Audits contradict it") else ""
        if alarm and alarm != was:
            project.alarmed_at = policy.created_at
    project.alarm = alarm
    project.save(update_fields=["alarm", "alarmed_at"])


def _fill_times(project: Any, events: Any) -> None:
    labelled = project.cases.filter(~Q(gold="") | Q(review__isnull=False))
    for event in _in_runs(events.filter(case__in=labelled, kind="received", revision__gt=1)):
        case, details = project.cases.filter(pk=event.case_id), event.details
        if details.get("added") or details.get("replaced"):
            case.update(judged_at=event.created_at)
        if "gold" in details.get("previous", ()):
            case.update(gold_at=event.created_at)


def fill(apps: Any, schema_editor: Any) -> None:
    for project in apps.get_model("verdicts", "Project")._base_manager.all():
        _fill_seen_verdicts(project)
        _hand_back_strays(project)
        _fill_alarm(project)
        _fill_times(project, apps.get_model("verdicts", "Event")._base_manager)


class Migration(migrations.Migration):
    dependencies = [("verdicts", "0004_review_safeguards")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
