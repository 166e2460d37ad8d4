"""The headers that mean something for any kind of case."""

from aggregation.labels import Kind

KNOWN_HEADERS = frozenset().union(
    *(kind.spec.columns.own_names | kind.spec.columns.other_names for kind in Kind)
)
# A column named for the case or the judgment holds its text.
TEXT_FIELDS = frozenset({*Kind, *(kind.spec.columns.judgment_text for kind in Kind)}) - {""}
