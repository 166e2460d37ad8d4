"""A module for each kind of case. Shared code asks `KINDS[kind]`, and never compares a kind's name."""

from importlib import import_module

from aggregation.labels import Kind
from verdicts.kinds.desk_kind import DeskKind

KINDS: dict[str, DeskKind] = {kind: import_module(f"verdicts.kinds.{kind}s").KIND for kind in Kind}
