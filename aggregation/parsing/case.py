"""Checking a case as it was sent."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import GenericAlias
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field, SkipValidation, ValidationError, create_model

from aggregation.cases import AnswerType, Case, Evidence, Judgment, make_case
from aggregation.errors import MAX_PROBLEMS, InvalidInput, Problem, problems_in
from aggregation.labels import Kind
from aggregation.limits import MAX_JUDGMENTS
from aggregation.parsing.fields import Name, Text, TextOrNumber, read_name
from aggregation.parsing.keys import key_of
from aggregation.parsing.metadata import gather_metadata
from aggregation.parsing.scores import LabelOrder, advice_if_numbered, parse_label_order
from aggregation.parsing.writing import case_to_json
from aggregation.text import quote
from aggregation.wording import listing, with_article

Shape = TypeVar("Shape", bound=BaseModel)

NEEDS_A_LABEL = "is required: evidence needs a label or scores"
_OR_A_JUDGE = ", unless its project has a judge"


class JudgmentInput(BaseModel, ABC):
    # What every judgment has as it is sent. Each kind adds its own fields.
    key: Name | None = Field(
        None, description="Names the judgment within its case. By default its position, or a vote's source."
    )
    source: Name | None = Field(None, description="The detector, model or publisher.")
    metadata: SkipValidation[dict[str, Any] | None] = Field(
        None, description="Unknown fields are added here."
    )

    @abstractmethod
    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Judgment: ...

    @staticmethod
    def plain_value(data: dict[str, Any], key: str) -> Judgment | None:
        """A short cut to what `to_value` gives, for a judgment with no key and nothing to convert or refuse."""
        return None


class CaseInput(BaseModel):
    """The fields of a case beside its list of judgments."""

    id: Name | None = Field(None, description="The sender's id. A hash of the content when absent.")
    text: Text | None = Field(None, description="The claim, the video's title, the question or the item.")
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
    history: SkipValidation[Any] = Field(None, description="Reserved for exports.")


@cache
def case_shape() -> type[BaseModel]:
    """A whole case, for the API's schema."""
    lists: dict[str, Any] = {
        name: (GenericAlias(list, kind.spec.shape) | None, None) for name, kind in list_names().items()
    }
    meaning = "A case. Its one list of judgments decides its kind. A judge can fill that in."
    for kind in Kind:
        own = kind.spec.case_shape.model_fields.items()
        lists |= {
            name: (each.annotation, each) for name, each in own if kind.spec.case_shape is not CaseInput
        }
    return create_model("CaseInput", __base__=CaseInput, __doc__=meaning, **lists)


@cache
def list_names() -> dict[str, Kind]:
    return {kind.spec.list_name: kind for kind in Kind}


class ForAJudge(NamedTuple):
    """A judge will fill in what a case lacks. `kind` is that of a case that has no list at all."""

    kind: Kind | None
    # False where it is a person who will find the evidence, and a passage still has to come with its label.
    reads_passages: bool = True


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


def parse_each(given: Iterable[Any], parse: Callable[[Any], Case]) -> list[Case]:
    """One bad case refuses them all. A problem's path starts with its case's place, as in `[3].text`."""
    cases: list[Case] = []
    problems: list[Problem] = []
    for place, each in enumerate(given):
        try:
            cases.append(parse(each))
        except InvalidInput as error:
            problems += (problem.under(f"[{place}]") for problem in error.problems)
            if len(problems) >= MAX_PROBLEMS:
                break
    if problems:
        raise InvalidInput(problems)
    return cases


def _case(data: Mapping[str, Any], order: LabelOrder | None, judge: ForAJudge | None) -> Case:
    names = _lists_in(data, judge)
    likely = list_names()[names[0]] if names else judge.kind if judge else None
    sent, metadata = _validate(likely.spec.case_shape if likely else CaseInput, data)
    kind, items = _list_in(data, names, judge)
    if sent.label_order is not None:
        order = parse_label_order(sent.label_order)
    return _built(sent, metadata, kind, _judgments(kind, items, order, judge))


def parse_judgment(kind: Kind, data: object, key: str, order: LabelOrder | None = None) -> Judgment:
    """For a reader that meets the same judgment in many cases, and checks it once."""
    sent, metadata = _validate(kind.spec.shape, data)
    value = sent.to_value(key, metadata or {}, order)
    if type(value) is Evidence and value.label is None:
        raise InvalidInput.at("label", NEEDS_A_LABEL)
    return value


def case_around(data: Mapping[str, Any], kind: Kind, judgments: Sequence[Judgment]) -> Case:
    """Check a case's own fields, for judgments that are checked already."""
    if len(judgments) > MAX_JUDGMENTS:
        raise InvalidInput.at("", f"has {len(judgments):,} judgments, and the limit is {MAX_JUDGMENTS:,}")
    if len({each.key for each in judgments}) < len(judgments):
        raise InvalidInput.at("", "has judgments under one source in two places")
    return _built(*_validate(kind.spec.case_shape, data), kind, tuple(judgments))


def _built(
    sent: CaseInput, metadata: dict[str, Any] | None, kind: Kind, judgments: tuple[Judgment, ...]
) -> Case:
    gold, fields = _gold(kind, sent.gold), vars(sent).get("fields")
    case = make_case(
        sent.id or "", kind, judgments, sent.text, gold, metadata, sent.media_url, sent.answer_type, fields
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
    lists = (name for name, kind in list_names().items() if kind.spec.case_shape in (CaseInput, shape))
    return frozenset(shape.model_fields).union(lists if issubclass(shape, CaseInput) else ())


def _lists_in(data: Mapping[str, Any], judge: ForAJudge | None) -> list[str]:
    """Senders of any kind may have `votes` in their metadata, so a kind with a shape of its own gives way."""
    sent = {name: kind for name, kind in list_names().items() if data.get(name) is not None}
    expected = judge.kind if judge else None
    plain = [name for name, kind in sent.items() if kind.spec.case_shape is CaseInput]
    return plain or [name for name, kind in sent.items() if expected in (None, kind)]


def _list_in(
    data: Mapping[str, Any], sent: list[str], judge: ForAJudge | None
) -> tuple[Kind, Sequence[object]]:
    filled = [name for name in sent if data[name] != []] or sent[:1]
    if not filled:
        # A judgment's own fields at the top would go to the metadata, and the case be judged afresh.
        if judge and judge.kind and not data.keys() & {"cases", "label", "scores", "completion"}:
            return judge.kind, ()
        if judge and not judge.kind:
            kinds = listing([with_article(kind) for kind in Kind], "or")
            raise InvalidInput.at("", f"could be {kinds}; say which with the kind option")
        raise InvalidInput.at(
            "", f"needs a list of judgments: {listing(list(list_names()), 'or')}{_hint(data)}"
        )
    name = filled[0]
    if len(filled) > 1:
        raise InvalidInput.at(filled[1], f"cannot be sent with {name}: a case is of one kind")
    items = data[name]
    if not isinstance(items, list | tuple):
        raise InvalidInput.at(name, f"should be a list, not {quote(items)}")
    if not items and not judge:
        raise InvalidInput.at(name, f"is empty, and a case needs at least one judgment{_OR_A_JUDGE}")
    if len(items) > MAX_JUDGMENTS:
        raise InvalidInput.at(name, f"has {len(items):,} judgments, and the limit is {MAX_JUDGMENTS:,}")
    return list_names()[name], items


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
    spec = kind.spec
    by_source: dict[str, int] = {}
    plain_value = spec.shape.plain_value
    for position, item in enumerate(items):
        key = str(position)
        if type(item) is dict and key not in judgments and (plain := plain_value(item, key)):
            judgments[key] = plain
            continue
        try:
            sent, metadata = _validate(spec.shape, item)
            key = sent.key or key
            if spec.keyed_by_source and not sent.key and sent.source:
                by_source[sent.source] = number = by_source.get(sent.source, 0) + 1
                key = key_of(sent.source, number)
            if key in judgments:
                raise InvalidInput.at("key", f"{quote(key)} is used twice ({usual_key(kind)})")
            judgments[key] = value = sent.to_value(key, metadata or {}, order)
            if type(value) is Evidence and value.label is None and not (judge and judge.reads_passages):
                raise InvalidInput.at("label", f"{NEEDS_A_LABEL}, unless a judge is to read it")
        except InvalidInput as error:
            problems += (problem.under(f"{spec.list_name}[{position}]") for problem in error.problems)
            if len(problems) >= MAX_PROBLEMS:
                break
    if problems:
        raise InvalidInput(problems)
    return tuple(judgments.values())


def usual_key(kind: Kind) -> str:
    source = "the source, or else " if kind.spec.keyed_by_source else ""
    return f"a missing key is {source}the position, from 0"


def _gold(kind: Kind, gold: str | None) -> str | None:
    if gold is None or not gold.strip():
        return None
    return kind.spec.labels.read(gold, "gold", advice_if_numbered(gold)) if kind.spec.labels else gold


def _content_hash(case: Case) -> str:
    # Stored cases are known by this hash, so it must come out the same in every release.
    content = json.dumps(case_to_json(case), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(content.encode()).hexdigest()[:24]


def _id_of(data: Mapping[str, Any]) -> str | None:
    try:
        return read_name(data.get("id")) or None
    except ValueError:
        return None
