"""Storing the cases that were sent: all of them or none, and nothing twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from aggregation import cases as values
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem
from verdicts.models import Case, Event, EventKind, Project, User, judgment_model
from verdicts.models.bulk import insert_rows
from verdicts.usecases.counting import census, update_counts
from verdicts.usecases.drafts import Draft, Held, Outcome, Post
from verdicts.usecases.errors import Conflict
from verdicts.usecases.events import record
from verdicts.usecases.projects import lock_project
from verdicts.usecases.reopening import REWORDED, start_review_again
from verdicts.usecases.storing import save_drafts
from verdicts.usecases.wake import RUN_JUDGES, wake_worker

# With more keys than this, reading a case's judgments whole is cheaper than naming them.
_MAX_NAMED_KEYS = 1_000


@dataclass(frozen=True)
class Receipt:
    """One post for each case that was sent, in order."""

    posts: list[Post]

    @property
    def cases(self) -> Counter[Outcome]:
        return Counter(post.outcome for post in self.posts)

    @property
    def judgments(self) -> Counter[Outcome]:
        return Counter({each: sum(post.judgments.get(each, 0) for post in self.posts) for each in Outcome})


def ingest(
    *, project: Project, cases: Sequence[values.Case], by: User | None, replace: bool = False
) -> Receipt:
    """Store up to a request's worth of cases. A problem's path starts with its case's place, as in `[3].text`."""
    _refuse_other_kinds(project, cases)
    with transaction.atomic():
        lock_project(project)
        stored = project.cases.filter(external_id__in={case.id for case in cases}).locked()
        drafts = load_drafts(project, stored, None if replace else cases)
        counted = census(draft.case for draft in drafts.values())
        posts = _post_all(project, drafts, cases, replace=replace)
        if changes := [post for post in posts if post.outcome is not Outcome.UNCHANGED]:
            changed = [drafts[id_] for id_ in dict.fromkeys(post.case.external_id for post in changes)]
            reworded = {post.case for post in changes if "text" in post.previous and post.case.was_reviewed}
            for case in reworded:
                start_review_again(case)
            save_drafts(project, changed)
            _record(changes, by)
            record(reworded, EventKind.FLAGGED, by=by, note=REWORDED)
            update_counts(counted, census(draft.case for draft in drafts.values()))
            wake_worker()
            if any(draft.case.awaits_judge for draft in changed):
                wake_worker(RUN_JUDGES)
    return Receipt(posts)


def wrong_kind(project: Project, case: values.Case) -> Problem | None:
    if case.kind == project.kind:
        return None
    message = f"makes this a {case.kind}, and project '{project.slug}' takes {project.kind}s"
    return Problem(values.LIST_NAMES[case.kind], message, case.id)


def _refuse_other_kinds(project: Project, cases: Sequence[values.Case]) -> None:
    found = ((place, wrong_kind(project, case)) for place, case in enumerate(cases))
    if problems := [problem.under(f"[{place}]") for place, problem in found if problem]:
        raise InvalidInput(problems)


def load_drafts(
    project: Project, stored: Iterable[Case], sent: Sequence[values.Case] | None = None
) -> dict[str, Draft]:
    """Stored cases by id, with all their judgments, or at least those that `sent` names."""
    drafts = {case.external_id: Draft(case) for case in stored}
    if not drafts:
        return drafts
    by_row = {draft.case.pk: draft for draft in drafts.values()}
    rows = judgment_model(project.kind).objects.current().filter(case__in=by_row)
    keys = {judgment.key for case in sent or () if case.id in drafts for judgment in case.judgments}
    if sent and len(keys) * len(drafts) <= _MAX_NAMED_KEYS:
        rows = rows.filter(key__in=keys)
    for (case_row, position, added_in, row), value in rows.with_values("case", "position", "added_in", "pk"):
        by_row[case_row].current[value.key] = Held(value, position, added_in, row)
    return drafts


def _post_all(
    project: Project, drafts: dict[str, Draft], cases: Sequence[values.Case], *, replace: bool
) -> list[Post]:
    posts: list[Post] = []
    conflicts: list[Problem] = []
    for place, sent in enumerate(cases):
        if sent.id not in drafts:
            drafts[sent.id] = Draft.new(project, sent.id)
        try:
            posts.append(drafts[sent.id].post(sent, replace=replace))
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
    rows = []
    for post in posts:
        counts = {outcome.value: post.judgments[outcome] for outcome in (Outcome.ADDED, Outcome.REPLACED)}
        details = counts | {"previous": post.previous} if post.previous else counts
        rows.append((post.case.pk, EventKind.RECEIVED, post.revision, by.pk if by else None, details))
    insert_rows(Event, ("case", "kind", "revision", "by", "details"), rows)
