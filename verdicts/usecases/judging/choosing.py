"""A project's judge."""

from functools import lru_cache
from typing import NamedTuple

from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind
from verdicts.judges.base import missing_extra, public_name
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.settings import JudgeSettings, Models, judges_of, variable_of
from verdicts.models import Project

# Longer waits are the desk's own, so that they hold no worker.
_RETRIES = 2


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
            [variable_of(each) for each in models.lacking(name)],
            missing_extra(judge.extra),
        )
        for name, judge in judges_of(project.kind).items()
    ]


def judge_settings(project: Project) -> JudgeSettings:
    return checked(JudgeSettings, project.judge_options | {"judge": project.judge or None})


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
    project.judge, project.judge_options = chosen.judge or "", chosen.model_dump(exclude={"judge"})
    project.save(update_fields=["judge", "judge_options"])
    return chosen


def loaded_judges() -> LoadedJudges:
    return _judges_of(Models.from_environment())


@lru_cache(maxsize=1)
def _judges_of(models: Models) -> LoadedJudges:
    return LoadedJudges(models, retries=_RETRIES)
