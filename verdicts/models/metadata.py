"""Comparing one field of a case's metadata or of a result, which are stored as text."""

from typing import Any

from django.db.models import BooleanField, Func


class HasMetadata(Func):
    """Whether the field is that text, or a number or truth value that JSON spells so."""

    output_field = BooleanField()

    def __init__(self, name: str, value: str, column: str = "metadata") -> None:
        super().__init__(column)
        self.wanted = (name, value)

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        return f"(({column})::json ->> (%s)::text) = %s", self.wanted

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        spelled = "CASE WHEN type IN ('true', 'false') THEN type ELSE CAST(value AS TEXT) END"
        return f"EXISTS (SELECT 1 FROM json_each({column}) WHERE key = %s AND {spelled} = %s)", self.wanted
