"""What the three kinds share: a judgment beside the reason that it was left out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from aggregation.result import Exclusion, Result
from verdicts.models import Judgment
from verdicts.web.paging import Paged


@dataclass(frozen=True)
class Row:
    judgment: Judgment
    exclusion: Exclusion | None
    # Where a candidate's answer lies in its text.
    span: tuple[int, int] | None = None
    # The earlier passage that has the same text, and how many later ones repeat this one.
    original: Judgment | None = None
    copies: int = 0


def exclusions_by_key(result: Result | None) -> dict[str, Exclusion]:
    return {entry["key"]: entry for entry in result["excluded"]} if result else {}


def with_rows(page: Paged, judgments: Iterable[Judgment], excluded: dict[str, Exclusion]) -> Paged:
    return replace(page, items=[Row(judgment, excluded.get(judgment.key)) for judgment in judgments])
