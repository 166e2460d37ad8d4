"""Storing the cases that were sent: all of them or none, and nothing twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from aggregation import cases as values
from aggregation.engine import check_gold
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from aggregation.policy import Policy
from aggregation.wording import with_article
from verdicts.models import Case, Event, EventKind, Project, User, judgment_model
from verdicts.models.bulk import insert_rows
from verdicts.usecases.errors import Conflict
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.review.reopening import REWORDED, start_review_again
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.events import record
from verdicts.usecases.store.just_stored import JUST_STORED
from verdicts.usecases.store.resend_rules import WORDING, CaseUpdate, Effect, Held, Post
from verdicts.usecases.store.saving_cases import save_updates
from verdicts.usecases.store.urgency import read_urgency
from verdicts.usecases.work.wake import RUN_JUDGES, wake_worker

# With more keys than this, reading a case's judgments whole is cheaper than naming them.
_MAX_NAMED_KEYS = 1_000


@dataclass(frozen=True)
class Receipt:
    """One post for each case that was sent, in order."""

    posts: list[Post]

    @property
    def cases(self) -> Counter[Effect]:
        return Counter(post.outcome for post in self.posts)

    @property
    def judgments(self) -> Counter[Effect]:
        return Counter({each: sum(post.judgments.get(each, 0) for post in self.posts) for each in Effect})


def ingest(
    *,
    project: Project,
    cases: Sequence[values.Case],
    by: User | None,
    replace: bool = False,
    is_checked: bool = False,
) -> Receipt:
    """Store up to a request's worth of cases. A problem's path starts with its case's place, as in `[3].text`."""
    _refuse_misfits(project, cases, is_restored=is_checked)
    with transaction.atomic():
        lock_project(project)
        stored = project.cases.filter(external_id__in={case.id for case in cases}).locked()
        updates = load_updates(project, stored, None if replace else cases)
        with keeping_counts(lambda: (update.case for update in updates.values())):
            posts = _post_all(project, updates, cases, replace=replace)
            if changes := [post for post in posts if post.outcome is not Effect.UNCHANGED]:
                _save(project, updates, changes, by)
        if changes:
            each = zip(posts, cases, strict=True)
            JUST_STORED.keep((post.case, sent) for post, sent in each if post.outcome is Effect.ADDED)
            wake_worker()
    return Receipt(posts)


def _save(project: Project, updates: dict[str, CaseUpdate], changes: list[Post], by: User | None) -> None:
    changed = [updates[id_] for id_ in dict.fromkeys(post.case.external_id for post in changes)]
    reworded = {post.case for post in changes if post.previous.keys() & WORDING and post.case.was_reviewed}
    for case in reworded:
        start_review_again(case)
    for update in changed:
        read_urgency(project, update.case)
    save_updates(project, changed)
    _record(changes, by)
    record(reworded, EventKind.FLAGGED, by=by, note=REWORDED)
    if any(update.case.awaits_judge for update in changed):
        wake_worker(RUN_JUDGES)


def misfit(
    project: Project, case: values.Case, *, is_restored: bool = False, rules: Policy | None = None
) -> Problem | None:
    """Why the project cannot take the case. An exported one keeps a gold that has since left the list."""
    if case.kind != project.kind:
        message = f"makes this {with_article(case.kind)}, and project '{project.slug}' takes {project.kind}s"
        return Problem(case.kind.spec.list_name, message, case.id)
    try:
        if case.gold is not None and case.kind.spec.own_labels and not is_restored:
            check_gold(case, rules or project.policy.rules)
    except InvalidInput as error:
        return error.problems[0]
    return None


def _refuse_misfits(project: Project, cases: Sequence[values.Case], *, is_restored: bool = False) -> None:
    found = ((place, misfit(project, case, is_restored=is_restored)) for place, case in enumerate(cases))
    if problems := [problem.under(f"[{place}]") for place, problem in found if problem]:
        raise InvalidInput(problems[:MAX_PROBLEMS])


def load_updates(
    project: Project, stored: Iterable[Case], sent: Sequence[values.Case] | None = None
) -> dict[str, CaseUpdate]:
    """Stored cases by id, with all their judgments, or at least those that `sent` names."""
    updates = {case.external_id: CaseUpdate(case) for case in stored}
    if not updates:
        return updates
    by_row = {update.case.id: update for update in updates.values()}
    rows = judgment_model(project.kind).objects.current().filter(case__in=by_row)
    keys = {judgment.key for case in sent or () if case.id in updates for judgment in case.judgments}
    if sent and len(keys) * len(updates) <= _MAX_NAMED_KEYS:
        rows = rows.filter(key__in=keys)
    for (case_row, position, added_in, row), value in rows.with_values("case", "position", "added_in", "pk"):
        by_row[case_row].current[value.key] = Held(value, position, added_in, row)
    return updates


def _post_all(
    project: Project, updates: dict[str, CaseUpdate], cases: Sequence[values.Case], *, replace: bool
) -> list[Post]:
    posts: list[Post] = []
    conflicts: list[Problem] = []
    for place, sent in enumerate(cases):
        if sent.id not in updates:
            updates[sent.id] = CaseUpdate.new(project, sent.id)
        try:
            posts.append(updates[sent.id].post(sent, replace=replace))
        except InvalidInput as error:
            problems = [problem.under(f"[{place}]") for problem in error.problems]
            if not isinstance(error, Conflict):
                raise InvalidInput(problems) from None
            conflicts += problems
            if len(conflicts) >= MAX_PROBLEMS:
                break
    if conflicts:
        raise Conflict(conflicts)
    return posts


def _record(posts: list[Post], by: User | None) -> None:
    sender, added, replaced = by.pk if by else None, Effect.ADDED, Effect.REPLACED
    rows = []
    for case, _, revision, judgments, previous in posts:
        counts = {"added": judgments.get(added, 0), "replaced": judgments.get(replaced, 0)}
        details = counts | {"previous": previous} if previous else counts
        rows.append((case.id, EventKind.RECEIVED, revision, sender, details))
    insert_rows(Event, ("case", "kind", "revision", "by", "details"), rows)
