"""Creating projects, and changing their names and policies."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.policy import Policy as Rules
from aggregation.policy import parse_policy
from aggregation.text import clean_text, quote
from verdicts.models import Case, JobKind, Policy, Project, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.learning.thresholds import as_it_would_stand, note_alarm
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.urgency import urgency_settings
from verdicts.usecases.work.jobs import start_once
from verdicts.usecases.work.urgency import apply_urgency
from verdicts.usecases.work.wake import wake_worker

_AT_A_TIME = 5_000


def create_project(*, slug: str, kind: str, name: str = "", by: User | None) -> Project:
    project = Project(slug=slug, name=clean_text(name) or slug, kind=kind)
    try:
        project.clean_fields()
        with transaction.atomic():
            project.save()
            set_policy(project=project, settings={}, by=by)
    except ValidationError as error:
        raise InvalidInput(
            Problem(field, " ".join(found)) for field, found in error.message_dict.items()
        ) from None
    except IntegrityError:
        raise Conflict.at("slug", f"there is already a project {quote(slug)}") from None
    return project


def read_name(name: str) -> str:
    name = clean_text(name).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput.at("name", f"should have 1 to {MAX_NAME_LENGTH} characters")
    return name


def rename_project(*, project: Project, name: str) -> None:
    """Its slug cannot change, since pipelines and links depend on it."""
    project.name = read_name(name)
    project.save(update_fields=["name"])


def lock_project(project: Project) -> None:
    """Wait for other transactions that add to the project."""
    locked = Project.with_deleted.select_for_update(no_key=True).get(pk=project.pk)
    project.alarm, project.alarmed_at = locked.alarm, locked.alarmed_at
    project.open_sign_off, project.urgency = locked.open_sign_off, locked.urgency


@transaction.atomic
def set_policy(
    *,
    project: Project,
    settings: object,
    by: User | None,
    certified_at: datetime | None = None,
    version: int | None = None,
) -> Policy:
    """Put a policy in force, as a new version if it differs or is given a `version`.

    Stored cases keep their results.
    """
    rules = parse_policy(settings, Kind(project.kind))
    lock_project(project)
    policy: Policy | None = project.own_policies.order_by("version").last()
    if policy:
        rules = as_it_would_stand(project, rules, policy.rules)
    if policy and _audits_more(rules, policy.rules):
        start_once(project=project, kind=JobKind.DRAW_AUDITS)
    if policy is None or policy.rules != rules or version:
        policy = project.policies.create(
            version=version or (policy.version + 1 if policy else 1),
            settings=rules.model_dump(mode="json"),
            created_by=by,
            certified_at=certified_at,
        )
        note_alarm(project, policy)
    apply_urgency(project, urgency_settings(rules))
    project.policy = policy
    return policy


@transaction.atomic
def change_policy(*, project: Project, changes: dict[str, object], by: User) -> Policy:
    """A few fields of whatever policy is then in force."""
    lock_project(project)
    return set_policy(
        project=project, settings=project.own_policies.latest("version").settings | changes, by=by
    )


def _audits_more(rules: Rules, current: Rules) -> bool:
    needs_those_with_gold = rules.learning and current.gold_is_random and not rules.gold_is_random
    return needs_those_with_gold or rules.audit_share > current.audit_share


def aggregate_again(*, project: Project, only_failed: bool = False) -> int:
    """Have stored cases aggregated under the policy in force. Gives the number of cases."""
    cases = project.cases.filter(has_failed=True) if only_failed else project.cases.all()
    count = last = 0
    while rows := _make_pending(cases.filter(pk__gt=last)):
        count, last = count + len(rows), rows[-1]
    return count


@transaction.atomic
def _make_pending(cases: QuerySet[Case]) -> list[int]:
    """The first few thousand of them, so that no lock is held for long."""
    rows = list(
        Case.objects.filter(pk__in=cases.order_by("pk").values("pk")[:_AT_A_TIME])
        .locked()
        .values_list("pk", flat=True)
    )
    chunk = Case.objects.filter(pk__in=rows)
    with keeping_counts(chunk.all):
        chunk.exclude(status=Status.PENDING).update(is_rerun=True, updated_at=timezone.now())
        chunk.update(revision=F("revision") + 1, status=Status.PENDING, due_at=None)
    wake_worker()
    return rows
