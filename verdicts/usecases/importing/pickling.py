"""Pickling cases quickly. Pickle takes longer over the name of a class or an enum than over a judgment."""

import copyreg
import io
import pickle
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from aggregation import cases as values
from aggregation.frozen import maker_of
from aggregation.labels import Kind, NLILabel, Verdict

_KINDS = list(Kind)
_SHAPES: list[Any] = [values.Vote, values.Candidate, values.Evidence, values.Frame]
_FIELDS_OF = [attrgetter(*shape.__dataclass_fields__) for shape in _SHAPES]
_MAKERS = [maker_of(shape) for shape in _SHAPES]
# These shapes have their label first.
_WITH_FIXED_LABELS = (values.Evidence, values.Frame)
_LABELS = [None, *NLILabel, *Verdict]
_PLACES = {label: place for place, label in enumerate(_LABELS)}
_other_fields = attrgetter(*list(values.Case.__dataclass_fields__)[3:])


def flattened(case: values.Case) -> tuple[Any, ...]:
    """In built-in types. Its judgments are of one shape, and go field by field."""
    shape = _SHAPES.index(type(case.judgments[0])) if case.judgments else 0
    columns = list(zip(*map(_FIELDS_OF[shape], case.judgments), strict=True))
    if _SHAPES[shape] in _WITH_FIXED_LABELS:
        columns[0] = tuple(map(_PLACES.__getitem__, columns[0]))
    return case.id, _KINDS.index(case.kind), shape, columns, *_other_fields(case)


def rebuilt(id_: str, kind: int, shape: int, columns: list[Any], *others: Any) -> values.Case:
    if _SHAPES[shape] in _WITH_FIXED_LABELS:
        columns[0] = map(_LABELS.__getitem__, columns[0])
    judgments = tuple(map(_MAKERS[shape], *columns)) if columns else ()
    return values.make_case(id_, _KINDS[kind], judgments, *others)


def pickler_of(*holders: Any) -> Callable[[object], bytes]:
    """For values with cases in them. `holders` are frozen dataclasses, which would pickle themselves slowly."""
    reducers = copyreg.dispatch_table | {shape: _by_its_fields(shape) for shape in holders}
    reducers[values.Case] = lambda case: (rebuilt, flattened(case))

    def pickled(value: object) -> bytes:
        pickler = pickle.Pickler(out := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = reducers
        pickler.dump(value)
        return out.getvalue()

    return pickled


def _by_its_fields(shape: Any) -> Callable[[Any], Any]:
    fields_of = attrgetter(*shape.__dataclass_fields__)
    return lambda value: (shape, fields_of(value))
