"""Importing a file: all of it is checked, and then it is stored in short transactions."""

import time
from collections.abc import Callable
from itertools import groupby
from typing import BinaryIO

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from aggregation.errors import InvalidInput, Problem
from aggregation.progress import Progress, unheeded
from aggregation.text import clean_text, quote
from verdicts.formats.reading import CaseFile
from verdicts.models import Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.importing.checking import Check
from verdicts.usecases.importing.file_policies import PolicyChoice
from verdicts.usecases.importing.label_lists import LabelList
from verdicts.usecases.importing.mappings import remember_mapping
from verdicts.usecases.importing.report import Report, Tally
from verdicts.usecases.importing.restoring import restore_cases
from verdicts.usecases.importing.staging import Ready, open_staging
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.projects.configuring import create_project
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.store.resend_rules import Effect
from verdicts.usecases.work.aggregating import decide_batch, give_places
from verdicts.usecases.work.foreseen import Foreseen

STEPS = ("Reading", "Checking", "Storing")
_CHANGED_MEANWHILE = (
    "The project changed while the file was being stored, so the import stopped part of the way. "
    "Importing the file again is safe."
)


def may_restore(user: User | None, project: Project) -> bool:
    """The command line, which has no user, may."""
    return user is None or may(user, Action.MANAGE, project)


def project_to_fill(slug: str) -> Project:
    """The project, or an unsaved one with no kind yet, which an import creates once its file has passed."""
    project = Project.objects.filter(slug=clean_text(slug)).first() or Project(slug=slug)
    try:
        project.clean_fields(exclude=["name", "kind"])
    except ValidationError as error:
        raise InvalidInput.at(
            "project", f"{quote(slug)} cannot be a slug. {' '.join(error.messages)}"
        ) from None
    return project


def check_kind(project: Project, asked: str | None) -> None:
    if asked and project.kind and asked != project.kind:
        raise InvalidInput.at(
            "kind", f"is {quote(asked)}, and project '{project.slug}' takes {project.kind}s"
        )


def import_file(
    *,
    file: CaseFile,
    project: Project,
    by: User | None,
    replace: bool = False,
    skip_bad: bool = False,
    dry_run: bool = False,
    rejects: BinaryIO | None = None,
    policy: PolicyChoice | None = None,
    labels: LabelList | None = None,
    progress: Progress = unheeded,
    before_storing: Callable[[Report], None] | None = None,
    aggregating: bool = False,
) -> Report:
    """Bad cases are written to `rejects`, and refuse the file unless `skip_bad`. `progress` is per step.

    `aggregating` is for a caller that has no worker to count on. New cases then get their results as they are stored.
    """
    with open_staging() as staging:
        check = Check(file, project, staging, may_restore(by, project), replace, rejects, policy, labels)
        report = check.run(progress)
        if not report.good and not report.bad:
            raise InvalidInput.at("", "the file holds no cases")
        report.refused = not report.good or (report.bad > 0 and not skip_bad)
        if not report.refused and not dry_run:
            if before_storing:
                before_storing(report)
            report.tally = _store(check, _saved(project, by), by, progress, aggregating=aggregating)
    return report


def await_results(*, project: Project, progress: Progress = unheeded) -> None:
    """Aggregate what is pending now, and wait for the part of it that a worker holds."""
    pending = project.cases.pending().filter(updated_at__lte=timezone.now())
    total, done = pending.count(), 0
    while pending.exists():
        taken = decide_batch(project=project)
        done += taken
        progress("Aggregating", done / max(total, done, 1))
        if not taken:
            time.sleep(0.05)


def _saved(project: Project, by: User | None) -> Project:
    if project.pk:
        return project
    try:
        return create_project(slug=project.slug, kind=project.kind, by=by)
    except Conflict:
        # Another import has made it since this one began.
        return Project.objects.get(slug=project.slug)


def _store(
    check: Check, project: Project, by: User | None, progress: Progress, *, aggregating: bool
) -> Tally:
    tally, staging = Tally(), check.staging
    remember_mapping(project, check.file)
    if check.report.policy and check.as_lead:
        check.policies.store(project, check.report.policy, by)
    if check.labels:
        check.labels.store(project, by)
    for done, batch in enumerate(staging.batches(), 1):
        plain = [ready.case for ready in batch if ready.is_plain] if aggregating else []
        foreseen = Foreseen(project, plain) if plain else None
        for _, run in groupby(batch, lambda ready: ready.exported is None):
            _store_run(list(run), check, project, by, tally, foreseen)
        progress("Storing", done / staging.batch_count)
    if aggregating:
        give_places(Project.with_deleted.get(pk=project.pk))
    return tally


def _store_run(
    run: list[Ready], check: Check, project: Project, by: User | None, tally: Tally, foreseen: Foreseen | None
) -> None:
    """Either every case of a run has a history to restore, or none has."""
    cases = [ready.case for ready in run]
    if exported := [ready.exported for ready in run if ready.exported]:
        known = restore_cases(project=project, exported=exported, policies=check.policies, by=by)
        cases = [each.case for each in known]
        tally.restored += len(run) - len(cases)
        tally.cases[Effect.ADDED] += len(run) - len(cases)
        tally.judgments[Effect.ADDED] += sum(len(ready.case.judgments) for ready in run)
        tally.judgments[Effect.ADDED] -= sum(len(case.judgments) for case in cases)
    if not cases:
        return
    try:
        with transaction.atomic():
            posts = ingest(project=project, cases=cases, by=by, replace=check.replace, is_checked=True).posts
            if foreseen:
                foreseen.store(post.case for post in posts if post.outcome is Effect.ADDED)
    except InvalidInput as error:
        lines = {ready.case.id: ready.line for ready in run}
        first = error.problems[0]
        cause = Problem("", first.message, first.case, lines.get(first.case or ""))
        raise Conflict([Problem("", _CHANGED_MEANWHILE), cause]) from None
    for post in posts:
        tally.add(post)
