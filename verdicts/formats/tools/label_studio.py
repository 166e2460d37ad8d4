"""Label Studio's JSON export: an item for each task, with its annotations and predictions as votes."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind
from aggregation.own_labels import spell_label
from aggregation.parsing.keys import fitted
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, convert_each, extras, placed
from verdicts.formats.tools.label_studio_controls import Controls, Question, Result, remarks_in
from verdicts.formats.tools.panels import Remarks, check_kind, digest, with_votes
from verdicts.formats.tools.spool import Spool

_TEXT_NAMES = ("text", "question", "prompt", "claim")
_AS_CSV = ", or export it as CSV and say which of its columns is the label"
_ONLY_NUMBERS = (
    "Tasks whose predictions were exported as ids alone, and so do not vote (to get them, make a snapshot "
    "with serialization_options.predictions.only_id set to false)"
)
_SEVERAL_TRUTHS = (
    "Tasks with several annotations marked as ground truth, as Label Studio marks imported ones, "
    "which were read as votes and not as gold"
)


class _Annotation(BaseModel):
    result: list[Result] | None = None
    completed_by: Any = None
    was_cancelled: bool | None = None
    ground_truth: bool | None = None

    @property
    def source(self) -> str:
        """By number, since only some exports have the address, and one person must not become two sources."""
        who = self.completed_by
        who = who.get("id") or who.get("email") if isinstance(who, dict) else who
        return "annotator" if who is None else f"annotator {spell_label(str(who))}"


class _Prediction(BaseModel):
    result: list[Result] | None = None
    model_version: Any = None
    score: Any = None


class _Task(BaseModel):
    id: Any = None
    data: dict[str, Any]
    meta: Any = None
    annotations: list[_Annotation] | None = None
    predictions: list[_Prediction] | None = None
    lacks_predictions: bool = False


def matches(first: object) -> bool:
    return isinstance(first, dict) and "data" in first and bool(first.keys() & {"annotations", "predictions"})


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    check_kind(given, "a Label Studio export", [Kind.ITEM], _AS_CSV)
    controls, remarks = Controls(), Remarks()
    with closing(Spool()) as spool:
        for line, task in convert_each(records, _task, id_field="id"):
            if not isinstance(task, _Task):
                yield line, task
                continue
            controls.see(
                one for each in task.annotations or () if not each.was_cancelled for one in each.result or ()
            )
            controls.see(one for each in task.predictions or () for one in each.result or ())
            spool.add(line, task.model_dump())
        question = controls.question(given)
        tasks = ((line, _Task.model_validate(task)) for line, task in spool)
        items = ((line, _item(task, question, remarks, line)) for line, task in tasks)
        yield from with_votes(items, given, remarks, "Tasks with no vote")


def _task(record: object) -> _Task:
    if isinstance(record, dict) and isinstance(predictions := record.get("predictions"), list):
        whole = [each for each in predictions if not isinstance(each, int)]
        record = record | {"predictions": whole, "lacks_predictions": len(whole) < len(predictions)}
    return checked(_Task, record)


def _item(task: _Task, question: Question, remarks: Remarks, line: int) -> Fields | InvalidInput:
    data = dict(task.data)
    # The user's own id is the one that other files over the same items have.
    own = data.pop("id") if type(data.get("id")) in (str, int, float) and data["id"] != "" else task.id
    name = digest(task.data) if own is None else own
    texts = [key for key in (*_TEXT_NAMES, *sorted(data)) if isinstance(data.get(key), str)]
    # With no telling name, no text is the item's more than another.
    is_plain = texts and (texts[0] in _TEXT_NAMES or len(texts) == 1)
    text = data.pop(texts[0]) if is_plain else None
    remark = partial(remarks.add, line=line, name=name)
    if task.lacks_predictions:
        remark(_ONLY_NUMBERS)
    try:
        gold, votes = _from_people(task.annotations or [], question, remark)
        votes += _from_models(task.predictions or [], question)
    except InvalidInput as error:
        return placed(error, line, name)
    if len({vote["source"] for vote in votes}) < len(votes):
        remark("Tasks with several votes from one annotator or model, which all count")
    metadata = extras(task=task.id, meta=task.meta)
    return {"id": name, "text": text, "fields": data, "gold": gold, "votes": votes, "metadata": metadata}


def _from_people(
    annotations: list[_Annotation], question: Question, remark: Callable[[str], None]
) -> tuple[object, list[Fields]]:
    """The gold and the votes. The annotation that is the gold does not vote too, or it would agree with itself."""
    made = [each for each in annotations if not each.was_cancelled]
    for _ in range(len(annotations) - len(made)):
        remark("Annotations that were skipped or cancelled, which do not vote")
    truths = [each for each in made if each.ground_truth]
    if len(truths) > 1:
        remark(_SEVERAL_TRUTHS)
    truth = truths[0] if len(truths) == 1 else None
    votes = [
        {
            "source": fitted(each.source),
            "label": question.label_in(each.result or []),
            "reasoning": remarks_in(each.result or []),
        }
        for each in made
        if each is not truth
    ]
    return truth and question.label_in(truth.result or []), votes


def _from_models(predictions: list[_Prediction], question: Question) -> Iterator[Fields]:
    for each in predictions:
        if (answer := question.answer_in(each.result or [])) is None:
            continue
        score = each.score if answer.score is None else answer.score
        if isinstance(score, str):
            with suppress(ValueError):
                score = float(score)
        # A prediction's score can be on any scale, and it is that of the choices that were made.
        is_chance = type(score) in (int, float) and 0 < score <= 1 and question.choice is None
        yield {
            "source": fitted(str(each.model_version or "prediction")),
            "label": question.label_in([answer]),
            "confidence": score if is_chance else None,
            "metadata": extras(prediction_score=None if is_chance else score),
        }
