"""Checking a case as it was sent."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field, SkipValidation, ValidationError

from aggregation.cases import LIST_NAMES, AnswerType, Case, Evidence, Judgment
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem, problems_in
from aggregation.labels import VERDICTS, Kind, verdict_named
from aggregation.limits import MAX_JUDGMENTS
from aggregation.parsing.fields import Name, Text, TextOrNumber, read_name
from aggregation.parsing.judgments import (
    NEEDS_A_LABEL,
    CandidateInput,
    EvidenceInput,
    FrameInput,
    JudgmentInput,
)
from aggregation.parsing.metadata import gather_metadata
from aggregation.parsing.scores import LabelOrder, advice_if_numbered, parse_label_order
from aggregation.parsing.writing import case_to_json
from aggregation.text import quote

Shape = TypeVar("Shape", bound=BaseModel)

_OR_A_JUDGE = ", unless its project has a judge"
_SHAPES: dict[Kind, type[JudgmentInput]] = {
    Kind.CLAIM: EvidenceInput,
    Kind.VIDEO: FrameInput,
    Kind.QUESTION: CandidateInput,
}


class CaseInput(BaseModel):
    """A case. It has one of `evidence`, `frames` and `candidates`, and that list decides its kind.

    In a project with a judge, the list can be empty or absent.
    """

    id: Name | None = Field(None, description="The sender's id. A hash of the content when absent.")
    text: Text | None = Field(None, description="The claim, the video's title or the question.")
    gold: TextOrNumber | None = Field(None, description="The known right verdict or answer.")
    media_url: Text | None = None
    answer_type: AnswerType | None = None
    # The rest are checked by hand, which lets a list of 100,000 bad items be refused after the first few.
    metadata: SkipValidation[dict[str, Any] | None] = Field(
        None, description="Unknown fields are added here."
    )
    label_order: SkipValidation[list[str] | str | None] = Field(
        None, description="The NLI model's labels in order. Needed for `LABEL_0` and unnamed score vectors."
    )
    evidence: SkipValidation[list[EvidenceInput] | None] = None
    frames: SkipValidation[list[FrameInput] | None] = None
    candidates: SkipValidation[list[CandidateInput] | None] = None
    history: SkipValidation[Any] = Field(None, description="Reserved for exports.")


class ForAJudge(NamedTuple):
    """A judge will fill in what a case lacks. `kind` is that of a case that has no list at all."""

    kind: Kind | None


def parse_case(
    data: object, *, label_order: LabelOrder | None = None, judge: ForAJudge | None = None
) -> Case:
    """Check one case. The problems that this raises name the case, if its id can be read."""
    if not isinstance(data, Mapping):
        raise InvalidInput.at("", f"a case should be an object, not {quote(data)}")
    try:
        return _case(data, label_order, judge)
    except InvalidInput as error:
        raise InvalidInput(replace(problem, case=_id_of(data)) for problem in error.problems) from None


def _case(data: Mapping[str, Any], order: LabelOrder | None, judge: ForAJudge | None) -> Case:
    sent, metadata = _validate(CaseInput, data)
    kind, items = _list_in(data, judge)
    if sent.label_order is not None:
        order = parse_label_order(sent.label_order)
    case = Case(
        id=sent.id or "",
        kind=kind,
        judgments=_judgments(kind, items, order, judge),
        text=sent.text,
        gold=_gold(kind, sent.gold),
        metadata=metadata,
        media_url=sent.media_url,
        answer_type=sent.answer_type,
    )
    return case if case.id else replace(case, id=_content_hash(case))


def _validate(shape: type[Shape], data: object) -> tuple[Shape, dict[str, Any] | None]:
    # This runs for every judgment: naming dict first spares the slow check against an abstract class.
    if not isinstance(data, (dict, Mapping)):
        raise InvalidInput.at("", f"should be an object, not {quote(data)}")
    metadata = gather_metadata(data, _field_names(shape))
    try:
        return shape.__pydantic_validator__.validate_python(data), metadata
    except ValidationError as error:
        raise InvalidInput(problems_in(error)) from None


@cache
def _field_names(shape: type[BaseModel]) -> frozenset[str]:
    return frozenset(shape.model_fields)


def _list_in(data: Mapping[str, Any], judge: ForAJudge | None) -> tuple[Kind, Sequence[object]]:
    sent = [kind for kind, name in LIST_NAMES.items() if data.get(name) is not None]
    filled = [kind for kind in sent if data[LIST_NAMES[kind]] != []] or sent[:1]
    if not filled:
        # A judgment's own fields at the top would go to the metadata, and the case be judged afresh.
        if judge and judge.kind and not data.keys() & {"cases", "label", "scores", "completion"}:
            return judge.kind, ()
        if judge and not judge.kind:
            raise InvalidInput.at(
                "", "could be a claim, a video or a question; say which with the kind option"
            )
        raise InvalidInput.at("", f"needs a list of judgments: evidence, frames or candidates{_hint(data)}")
    name = LIST_NAMES[filled[0]]
    if len(filled) > 1:
        raise InvalidInput.at(LIST_NAMES[filled[1]], f"cannot be sent with {name}: a case is of one kind")
    items = data[name]
    if not isinstance(items, list | tuple):
        raise InvalidInput.at(name, f"should be a list, not {quote(items)}")
    if not items and not judge:
        raise InvalidInput.at(name, f"is empty, and a case needs at least one judgment{_OR_A_JUDGE}")
    if len(items) > MAX_JUDGMENTS:
        raise InvalidInput.at(name, f"has {len(items):,} judgments, and the limit is {MAX_JUDGMENTS:,}")
    return filled[0], items


def _hint(data: Mapping[str, Any]) -> str:
    if isinstance(data.get("cases"), list):
        return ". To send several cases, send their list itself"
    is_flat = data.keys() & {"label", "score", "answer", "completion"}
    return ". A file with one judgment a row can be read as CSV" if is_flat else _OR_A_JUDGE


def _judgments(
    kind: Kind, items: Sequence[object], order: LabelOrder | None, judge: ForAJudge | None
) -> tuple[Judgment, ...]:
    judgments: dict[str, Judgment] = {}
    problems: list[Problem] = []
    for position, item in enumerate(items):
        try:
            sent, metadata = _validate(_SHAPES[kind], item)
            key = sent.key or str(position)
            if key in judgments:
                raise InvalidInput.at(
                    "key", f"{quote(key)} is used twice (a missing key is the position, from 0)"
                )
            judgments[key] = value = sent.to_value(key, metadata or {}, order)
            if not judge and type(value) is Evidence and value.label is None:
                raise InvalidInput.at("label", f"{NEEDS_A_LABEL}, unless a judge is to read it")
        except InvalidInput as error:
            problems += (problem.under(f"{LIST_NAMES[kind]}[{position}]") for problem in error.problems)
            if len(problems) >= MAX_PROBLEMS:
                break
    if problems:
        raise InvalidInput(problems)
    return tuple(judgments.values())


def _gold(kind: Kind, gold: str | None) -> str | None:
    if gold is None or not gold.strip():
        return None
    if kind is Kind.QUESTION:
        return gold
    if verdict := verdict_named(kind, gold):
        return verdict
    message = f"should be one of {', '.join(VERDICTS[kind])}, not {quote(gold)}"
    raise InvalidInput.at("gold", message + advice_if_numbered(gold))


def _content_hash(case: Case) -> str:
    # Stored cases are known by this hash, so it must come out the same in every release.
    content = json.dumps(case_to_json(case), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(content.encode()).hexdigest()[:24]


def _id_of(data: Mapping[str, Any]) -> str | None:
    try:
        return read_name(data.get("id")) or None
    except ValueError:
        return None
