"""A worker's part in a sign-off: fitting its model, ranking its cases, and at last fixing its verdicts."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from aggregation.progress import Progress
from aggregation.signing.progress import Finding
from verdicts.models import BatchCase, Job, Project, SignOff
from verdicts.models.bulk import update_rows
from verdicts.usecases.learning.labels import labelled, load_examples
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.signing.advancing import advance, is_due_a_job
from verdicts.usecases.signing.findings import progress_of
from verdicts.usecases.store.case_values import in_batches, load_values

if TYPE_CHECKING:
    from aggregation.signing.machine import Machine

# Enough for reviewers to go on with while a worker is busy elsewhere.
_RANKED = 200
_OTHER_LABELS = 2_000


def run_sign_off_job(job: Job, progress: Progress) -> dict[str, Any]:
    project = Project.with_deleted.get(pk=job.project_id)
    if sign_off := project.sign_offs.filter(pk=project.open_sign_off or 0, fixed_at=None).first():
        progress("Learning from the reviews", 0.2)
        _teach(sign_off)
    advance(project, may_be_slow=True)
    return {}


def _teach(sign_off: SignOff) -> None:
    from aggregation.signing import plan
    from aggregation.signing.bound import is_within_the_limit

    progress = progress_of(sign_off)
    is_last = plan.has_learned_enough(progress) or is_within_the_limit(progress)
    if (
        not (is_last or is_due_a_job(sign_off, progress))
        or (machine := _machine_of(sign_off, sign_off.seed)) is None
    ):
        return
    members = [
        each
        for each in sign_off.batch.filter(has_left=False).order_by("turn", "pk")
        if each.external_id in machine
    ]
    model = machine.fit({each.external_id: each.answer for each in members if each.answer is not None})
    undecided = {each.external_id: each for each in members if each.answer is None}
    # At the last, those that have been called need a verdict too, in case they are never decided.
    wanted = [id_ for id_, each in undecided.items() if is_last or each.lot is not None]
    ranked = [undecided[id_] for id_ in machine.most_doubtful(model, wanted)[: None if is_last else _RANKED]]
    labels = sign_off.project.labels
    for member in ranked:
        verdict = machine.result(model, member.external_id)["verdict"] or ""
        member.machine_verdict = labels.named(verdict) or verdict
    _keep(sign_off, ranked, is_last=is_last)
    if is_last:
        _machine_of.cache_clear()


@transaction.atomic
def _keep(sign_off: SignOff, ranked: list[BatchCase], *, is_last: bool) -> None:
    """Reviews have gone on meanwhile, and another worker may have fixed the verdicts."""
    lock_project(sign_off.project)
    changes = {
        "fitted_on": sign_off.labelled + sign_off.reviewed,
        "fixed_at": timezone.now() if is_last else None,
    }
    if not SignOff.objects.filter(pk=sign_off.pk, closed_at=None, fixed_at=None).update(**changes):
        return
    turns = dict(sign_off.batch.filter(turn__isnull=False).values_list("pk", "finding"))
    ranked = [each for each in ranked if turns.get(each.pk) not in (Finding.RIGHT, Finding.WRONG)]
    for rank, member in enumerate(ranked):
        member.rank = None if member.pk in turns else rank
    sign_off.batch.filter(rank__isnull=False).update(rank=None)
    update_rows(ranked, ("rank", "machine_verdict"))


@lru_cache(maxsize=1)
def _machine_of(sign_off: SignOff, seed: str) -> "Machine | None":
    """Kept between fits, since reading the batch takes longer than they do. The seed tells restored desks apart."""
    from aggregation.signing.machine import Machine

    project = sign_off.project
    stored = project.cases.filter(sign_off=sign_off.pk).defer("search_text").order_by("pk")
    cases = [value for batch in in_batches(stored) for value in load_values(project, batch)]
    others = load_examples(project, labelled(project).exclude(sign_off=sign_off.pk), most=_OTHER_LABELS)
    return Machine(cases, sign_off.policy.rules, [each.case for each in reversed(others)]) if cases else None
