"""Claims in the shape of CLIMATE-FEVER: a claim with its label, and `evidences` with a label each."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from aggregation.errors import checked
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, extras


class _Claim(BaseModel):
    claim_id: Any = None
    claim: Any
    claim_label: Any = None
    evidences: list[dict[str, Any]]


def matches(first: object) -> bool:
    return dig(first, "claim") is not None and dig(first, "evidences", 0, "evidence_label") is not None


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    given.notes.append("claim_label was read as gold, and each evidence_label as a judgment.")
    return convert_each(records, _case, id_field="claim_id")


def _case(record: object) -> Fields:
    claim = checked(_Claim, record)
    # It says that the evidence conflicts, which is no verdict.
    is_disputed = claim.claim_label == "DISPUTED"
    return {
        "id": claim.claim_id,
        "text": claim.claim,
        "gold": None if is_disputed else claim.claim_label,
        "metadata": extras(claim_label=claim.claim_label) if is_disputed else None,
        "evidence": [_evidence(dict(each)) for each in claim.evidences],
    }


def _evidence(item: Fields) -> Fields:
    names = {"label": "evidence_label", "text": "evidence", "source": "article"}
    return {ours: item.pop(theirs, None) for ours, theirs in names.items()} | {"metadata": extras(**item)}
