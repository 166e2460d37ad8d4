"""A project's judge."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind
from verdicts.judges.base import missing_extra, public_name
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.named_endpoints import HOW_TO_NAME, Roster, check_on_offer, roster_of
from verdicts.judges.rubric import Rubric, check_complete, rubric_of
from verdicts.judges.settings import RUBRIC, JudgeSettings, Models, judges_of, variable_of
from verdicts.models import Project
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.work.wake import RUN_JUDGES, wake_worker

# Longer waits are the desk's own, so that they hold no worker.
_RETRIES = 2
# When an item is due that waits for a lead to run the panel.
NEVER = datetime(3000, 1, 1, tzinfo=UTC)


class Offer(NamedTuple):
    """`lacking` names the variables that the operator has yet to set. `advice` is about this process's extras."""

    name: str
    title: str
    model: str
    lacking: list[str]
    advice: str


def offers_for(project: Project) -> list[Offer]:
    models = Models.from_environment()
    return [
        Offer(
            name,
            judge.title,
            public_name(model) if (model := models.model_of(name)) else "",
            _lacking(models, name),
            missing_extra(judge.extra),
        )
        for name, judge in judges_of(project.kind).items()
    ]


def _lacking(models: Models, judge: str) -> list[str]:
    if judge == RUBRIC:
        return [] if roster_of(models).members else [HOW_TO_NAME]
    return [variable_of(each) for each in models.lacking(judge)]


def roster() -> Roster:
    return roster_of(Models.from_environment())


def project_rubric(project: Project) -> Rubric:
    """Raises InvalidInput if its panel cannot be asked as things stand."""
    if project.judge != RUBRIC:
        raise InvalidInput.at("judge", "this project has no panel: choose the rubric judge first")
    return rubric_of(judge_settings(project), project.policy.rules)


def judge_settings(project: Project) -> JudgeSettings:
    return checked(JudgeSettings, project.judge_options | {"judge": project.judge or None})


@transaction.atomic
def set_judge(*, project: Project, settings: object) -> JudgeSettings:
    """A missing extra is no reason to refuse, since only the judges' workers need it."""
    chosen = checked(JudgeSettings, settings)
    offers = {offer.name: offer for offer in offers_for(project)}
    if chosen.judge and chosen.judge not in offers:
        raise InvalidInput.at(
            "judge", f"should be {' or '.join(offers)} in a project of {Kind(project.kind)}s"
        )
    if chosen.judge and (lacking := offers[chosen.judge].lacking):
        raise InvalidInput.at(
            "judge", f"is not set up: whoever runs this desk must set {' and '.join(lacking)}"
        )
    if chosen.judge == RUBRIC:
        _check_panel(project, chosen)
    lock_project(project)
    had_a_panel = project.judge == RUBRIC
    project.judge, project.judge_options = (
        chosen.judge or "",
        chosen.model_dump(mode="json", exclude={"judge"}),
    )
    project.save(update_fields=["judge", "judge_options"])
    if had_a_panel and (chosen.on_arrival or not chosen.judge):
        # Items that were waiting for a run would otherwise wait for ever.
        project.cases.with_the_judge().filter(judge_due_at=NEVER).update(judge_due_at=timezone.now())
        wake_worker(RUN_JUDGES)
    return chosen


def proposed_strategy(project: Project) -> str | None:
    """Most of a library's passages are beside the point, and in a plain vote they outvote the one that is not."""
    is_a_plain_vote = project.policy.rules.strategy in (
        "weighted_vote",
        "majority_vote",
        "confidence_threshold",
    )
    return "decisive_evidence" if project.judge == "nli" and is_a_plain_vote else None


def _check_panel(project: Project, chosen: JudgeSettings) -> None:
    """The labels can be listed afterwards, so that nobody has to leave a half-written instruction."""
    check_complete(chosen)
    check_on_offer(chosen.models, roster())
    if project.policy.rules.labels:
        rubric_of(chosen, project.policy.rules)


def loaded_judges() -> LoadedJudges:
    return _judges_of(Models.from_environment())


@lru_cache(maxsize=1)
def _judges_of(models: Models) -> LoadedJudges:
    return LoadedJudges(models, retries=_RETRIES)
