"""Deleting cases and projects for good, with their history and their files."""

import logging
import shutil
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.http import Http404
from django.utils import timezone

from verdicts.models import Case, FactCheck, JobKind, Media, Project, User
from verdicts.usecases.errors import DELETED, Conflict
from verdicts.usecases.judging.panel_trial import forget_item
from verdicts.usecases.people.keys import keys_of, revoke_key
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.work.wake import PURGE_PROJECTS, wake_worker

logger = logging.getLogger(__name__)


def delete_case(*, case: Case, by: User) -> None:
    _delete_cases(case.project, [case.pk], spare_published=True)
    forget_item(case)
    if case.gold or case.review_id:
        # Their figures and proposals rest on its label, and are made again without it.
        case.project.jobs.filter(
            kind__in=(JobKind.EVALUATE, JobKind.FIT, JobKind.ASSESS, JobKind.WEIGH)
        ).delete()
    logger.warning("%s deleted case %s of project %s.", by, case.pk, case.project.slug)


def explained(error: Exception, case: Case | None) -> Exception:
    """Showing a case takes many queries and no lock. If it was deleted in between, that is what went wrong."""
    is_unexpected = isinstance(error, ObjectDoesNotExist | IntegrityError | LookupError | FileNotFoundError)
    is_gone = is_unexpected and case is not None and not Case.objects.filter(pk=case.pk).exists()
    return Http404(DELETED) if is_gone else error


@transaction.atomic
def delete_project(*, project: Project, by: User) -> None:
    """It is gone from every page and route at once, and its slug is free. A worker then removes its rows."""
    lock_project(project)
    for key in keys_of(project):
        revoke_key(key=key)
    for rows in (project.memberships, project.invitations, project.webhooks):
        rows.all().delete()
    project.jobs.update(due_at=None)
    Project.objects.filter(pk=project.pk).update(deleting_at=timezone.now(), judge="", slug=f"~{project.pk}")
    wake_worker(PURGE_PROJECTS)
    logger.warning("%s deleted project %s.", by, project.slug)


def purge_some() -> bool:
    """Remove a part of a deleted project, so that no lock is held for long. False when none is left."""
    project = Project.with_deleted.filter(deleting_at__isnull=False).first()
    if project is None:
        return False
    Project.with_deleted.filter(deleting_at__isnull=False).update(deleting_at=timezone.now())
    # Another worker may finish the project first.
    with suppress(Project.DoesNotExist):
        if rows := list(project.cases.order_by("pk").values_list("pk", flat=True)[:BATCH_CASES]):
            _delete_cases(project, rows)
        else:
            shutil.rmtree(settings.MEDIA_ROOT / str(project.pk), ignore_errors=True)
            project.delete()
    return True


def _delete_cases(project: Project, rows: list[int], *, spare_published: bool = False) -> None:
    cases = Case.objects.filter(pk__in=rows)
    with transaction.atomic():
        lock_project(project)
        # The full lock, so that nothing new can come to refer to them meanwhile.
        present = list(cases.without_texts().locked().select_for_update(of=["self"]))
        if spare_published and FactCheck.objects.filter(case__in=rows, is_published=True).exists():
            raise Conflict.at("", "this claim has a published fact-check; withdraw that first")
        files = list(Media.objects.filter(case__in=cases).values_list("file", flat=True))
        with keeping_counts(lambda: present):
            cases.delete()
            present.clear()
    for name in files:
        default_storage.delete(name)
