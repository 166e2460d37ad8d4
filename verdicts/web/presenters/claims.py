"""A claim's evidence: what supports it, what refutes it, and what is neutral."""

from typing import Any

from django.db.models.functions import Coalesce
from django.http import QueryDict

from aggregation.labels import NLILabel
from aggregation.result import Result
from verdicts.models import Case, Evidence
from verdicts.web.paging import page_of
from verdicts.web.presenters.rows import exclusions_by_key, with_rows

PAGE_SIZE = 15

_SIDES = {"supporting": NLILabel.ENTAILMENT, "refuting": NLILabel.CONTRADICTION, "neutral": NLILabel.NEUTRAL}


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    excluded = exclusions_by_key(result)
    # A missing confidence counts as 1.
    surest_first = Coalesce("confidence", 1.0).desc()
    evidence = Evidence.objects.current().filter(case=case).order_by(surest_first, "position")
    pages = {
        side: page_of(query, side, evidence.filter(label=label), PAGE_SIZE) for side, label in _SIDES.items()
    }
    return {side: with_rows(page, page.items, excluded) for side, page in pages.items()}
