"""The judge suggests a stance for each source that an analyst added without one."""

from aggregation import cases as values
from verdicts.formats.fact_checks import Suggestion
from verdicts.judges.base import JUDGED_BY, Notebook
from verdicts.judges.settings import JudgeSettings
from verdicts.models import Case
from verdicts.usecases.judging.choosing import loaded_judges
from verdicts.usecases.store.analysts_evidence import SOURCES, sources_to_judge


def suggest_stances(case: Case, settings: JudgeSettings, notebook: Notebook) -> list[values.Evidence]:
    if not settings.judge or not (sources := sources_to_judge(case)):
        return []
    notebook.progress("Reading the analyst’s source", 0)
    judge = loaded_judges().nli
    judge.check_claim(case.text)
    return judge.judge([(case.text, each) for each in sources])


def keep_suggestions(case: Case, judged: list[values.Evidence]) -> None:
    """The caller saves the case's edits."""
    for each in judged:
        said = {"label": each.label, "confidence": each.confidence, "scores": each.scores}
        suggestion = Suggestion.model_validate(said | {"model": each.metadata[JUDGED_BY]["model"]})
        case.edits[SOURCES][each.key]["suggestion"] = suggestion.model_dump(mode="json")


def is_left_to_people(case: Case) -> bool:
    """A claim with no passages, where there is no judge to find some, or an analyst has and the library is empty."""
    project = case.project
    if case.judgment_count or not project.desk_kind.is_fact_checked:
        return False
    return not project.judge or (bool(case.edits.get(SOURCES)) and not project.documents.exists())
