"""A panel's votes on stored items, and the tokens that they took."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial

from django.db import transaction
from django.db.models import F

from aggregation import cases as values
from aggregation.text import shorten
from verdicts.judges.ballots import KEY_START, Ballot, with_votes
from verdicts.judges.base import JUDGED_BY, Notebook
from verdicts.judges.endpoint_reply import Completion
from verdicts.judges.panel import Count
from verdicts.judges.settings import RUBRIC
from verdicts.judges.trial import Tokens
from verdicts.models import Case, EventKind, Judging, Project, User, judgment_model
from verdicts.usecases.judging.choosing import NEVER, loaded_judges
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.case_values import load_values, value_of
from verdicts.usecases.store.events import record
from verdicts.usecases.store.ingest import load_updates
from verdicts.usecases.store.resend_rules import Effect
from verdicts.usecases.store.saving_cases import save_updates
from verdicts.usecases.work.wake import wake_worker


def waits_for_a_run(case: Case) -> bool:
    return case.judge_due_at == NEVER


def count_waiting_for_a_run(project: Project) -> int:
    return project.cases.with_the_judge().filter(judge_due_at=NEVER).count() if project.judge == RUBRIC else 0


def with_panel_votes(project: Project, cases: Sequence[Case]) -> list[values.Case]:
    """Without the other votes, which have no bearing on what the panel is asked."""
    own: dict[int, list[values.Judgment]] = {case.pk: [] for case in cases}
    rows = judgment_model(project.kind).objects.current().filter(case__in=own, key__startswith=KEY_START)
    for (row,), vote in rows.with_values("case"):
        own[row].append(vote)
    return [value_of(project, case, own[case.pk]) for case in cases]


def ask_the_panel(
    project: Project, ballots: Iterable[Ballot], notebook: Notebook, given_up: Mapping[str, str] | None = None
) -> Count:
    return loaded_judges().panel.ask(ballots, notebook, partial(_note_spent, project), given_up)


def _note_spent(project: Project, model: str, reply: Completion) -> None:
    tokens = Tokens()
    tokens.add(reply)
    row, _ = project.token_counts.get_or_create(model=model)
    more = {name: F(name) + count for name, count in asdict(tokens).items()}
    project.token_counts.filter(pk=row.pk).update(**more)


@transaction.atomic
def store_votes(project: Project, cast: Mapping[Case, Sequence[values.Vote]], by: User | None) -> list[Case]:
    """Gives the items that took their votes: not those that were deleted or reworded since they were read."""
    lock_project(project)
    read = {case.pk: (case.text, case.fields) for case in cast}
    cases = [
        case
        for case in project.cases.filter(pk__in=read).locked()
        if (case.text, case.fields) == read[case.pk]
    ]
    updates = load_updates(project, cases)
    with keeping_counts(lambda: cases):
        made = {}
        for case, value in zip(cases, load_values(project, cases), strict=True):
            made[case] = [vote for vote in cast[case] if vote not in value.judgments]
            if made[case]:
                post = updates[case.external_id].post(with_votes(value, made[case]), replace=True)
                added, replaced = post.judgments[Effect.ADDED], post.judgments[Effect.REPLACED]
                if replaced:
                    # It is under this event that the history, and so an export, keeps the earlier votes.
                    record([case], EventKind.RECEIVED, by=by, added=added, replaced=replaced)
            if case.awaits_judge and not case.is_pending:
                case.revision += 1
            case.judge_due_at = None
        save_updates(project, list(updates.values()))
        Judging.objects.filter(case__in=cases).delete()
        for case, votes in made.items():
            if models := ", ".join(dict.fromkeys(vote.metadata[JUDGED_BY]["model"] for vote in votes)):
                record([case], EventKind.JUDGED, by=by, model=shorten(models, 200), count=len(votes))
    wake_worker()
    return cases
