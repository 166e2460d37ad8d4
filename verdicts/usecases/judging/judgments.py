"""Asking a project's judge about a stored case, and storing what it says as ordinary judgments."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction

from aggregation import cases as values
from aggregation.labels import Kind
from verdicts.judges.base import JUDGED_BY, JudgeError, Notebook
from verdicts.judges.settings import JudgeSettings
from verdicts.models import Case, EventKind, Evidence, Judging, Media
from verdicts.models.bulk import update_rows
from verdicts.usecases.judging.again import as_sent, asked_again
from verdicts.usecases.judging.choosing import judge_settings, loaded_judges
from verdicts.usecases.judging.finding import find_evidence
from verdicts.usecases.judging.suggesting import is_left_to_people, keep_suggestions, suggest_stances
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.case_values import load_value
from verdicts.usecases.store.events import record
from verdicts.usecases.store.ingest import ingest, load_updates
from verdicts.usecases.store.media import video_of
from verdicts.usecases.store.new_files import NewFiles
from verdicts.usecases.store.saving_cases import save_updates
from verdicts.usecases.work.wake import wake_worker

_FILLED_IN = ("label", "confidence", "scores", "metadata")


class NoVideoYet(Exception):
    pass


@dataclass(frozen=True)
class Answer:
    """New judgments, stored passages that now have a label, and the images of frames by key."""

    new: list[values.Judgment] = field(default_factory=list)
    filled: list[values.Evidence] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    video: Media | None = None
    # Analysts' sources, with the stances that the judge suggests.
    suggested: list[values.Evidence] = field(default_factory=list)


def ask_the_judge(case: Case, notebook: Notebook) -> Answer:
    value, settings = load_value(case), judge_settings(case.project)
    if settings.judge and asked_again(case):
        value = as_sent(value)
    suggested = suggest_stances(case, settings, notebook)
    if not value.is_unjudged or is_left_to_people(case):
        return Answer(suggested=suggested)
    if settings.judge is None:
        raise JudgeError("This project no longer has a judge.")
    return replace(_ASKERS[settings.judge](case, value, settings, notebook), suggested=suggested)


def _sample_answers(case: Case, value: values.Case, settings: JudgeSettings, notebook: Notebook) -> Answer:
    return Answer(new=[*loaded_judges().candidates(value, settings, notebook)])


def _judge_frames(case: Case, value: values.Case, settings: JudgeSettings, notebook: Notebook) -> Answer:
    if (video := video_of(case)) is None:
        raise NoVideoYet
    frames = loaded_judges().frames(Path(video.file.path), settings, notebook)
    return Answer(
        [frame for frame, _ in frames], images={frame.key: jpeg for frame, jpeg in frames}, video=video
    )


def _judge_passages(case: Case, value: values.Case, settings: JudgeSettings, notebook: Notebook) -> Answer:
    notebook.progress("Loading the model", 0)
    judge, passages = loaded_judges().nli, value.unjudged_evidence
    judge.check_claim(case.text)
    if not passages:
        notebook.progress("Searching the library", 0)
        passages = find_evidence(case.project, case.text, settings)
    notebook.progress("Judging the passages", 0)
    judged = judge.judge(
        [(case.text, each) for each in passages], lambda done: notebook.progress("Judging the passages", done)
    )
    return Answer(filled=judged) if value.judgments else Answer(new=[*judged])


_ASKERS = {
    "nli": _judge_passages,
    "chat": _sample_answers,
    "vision": _judge_frames,
    "classifier": _judge_frames,
}


def store_judgments(case: Case, answer: Answer) -> bool:
    """False, with nothing stored, if the case has changed since the judge read it."""
    with NewFiles() as files:
        images = [_image(files, case, key, jpeg) for key, jpeg in answer.images.items()]
        if is_stored := _store(case, answer, images):
            files.keep()
    return is_stored


def _image(files: NewFiles, case: Case, key: str, jpeg: bytes) -> Media:
    media = Media(case=case, frame_key=key, name=f"{key}.jpg", content_type="image/jpeg", size=len(jpeg))
    files.write(media.file, ContentFile(jpeg))
    return media


@transaction.atomic
def _store(read: Case, answer: Answer, images: list[Media]) -> bool:
    project = read.project
    lock_project(project)
    unchanged = Case.objects.with_the_judge().filter(pk=read.pk, revision=read.revision, text=read.text)
    case = unchanged.locked().first()
    if case is None or (answer.video and answer.video != video_of(read)):
        return False
    made = [*answer.new, *answer.filled]
    if made and (request := asked_again(case)):
        judged = replace(load_value(case), judgments=tuple(made))
        ingest(project=project, cases=[judged], by=request.again_by, replace=True, is_checked=True)
        case.refresh_from_db()
        answer = Answer(suggested=answer.suggested)
    update = load_updates(project, [case])[case.external_id]
    with keeping_counts(lambda: [case]):
        rows = [
            Evidence(pk=update.current[item.key].row, **{name: getattr(item, name) for name in _FILLED_IN})
            for item in answer.filled
        ]
        update_rows(rows, _FILLED_IN)
        if answer.new:
            update.post(
                values.Case(id=case.external_id, kind=Kind(project.kind), judgments=tuple(answer.new)),
                replace=False,
            )
        keep_suggestions(case, answer.suggested)
        case.judge_due_at = None
        save_updates(project, [update])
        Media.objects.bulk_create(images)
        Judging.objects.filter(case=case).delete()
        if made := [*made, *answer.suggested]:
            record(
                [case], EventKind.JUDGED, by=None, model=made[0].metadata[JUDGED_BY]["model"], count=len(made)
            )
    wake_worker()
    return True
