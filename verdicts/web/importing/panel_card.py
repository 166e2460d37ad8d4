"""What the preview of a wide table asks its lead to confirm: the judges, the truth and the labels."""

import json
from dataclasses import dataclass

from aggregation.kinds.columns import FIELDS, METADATA
from aggregation.reading.entries import OWN_FIELDS
from aggregation.reading.options import join_list
from aggregation.reading.wide.placing import JUDGING
from verdicts.usecases.importing.preview import ImportPreview

NO_TRUTH = "{}"


@dataclass(frozen=True)
class PanelCard:
    is_proposed: bool
    judges: list[str]
    shown: list[str]
    # Each is a value for the form, and its words. With none chosen, the question is open.
    truth_choices: list[tuple[str, str]]
    truth: str
    truth_hint: str
    # What the form sends so that a gold that is no longer chosen is kept as metadata.
    without_gold: str
    # And so that the table is read with a row for each judgment after all.
    without_judges: str
    labels: str
    is_ordered: bool


def panel_card(preview: ImportPreview, roles: dict[str, str]) -> PanelCard:
    """`roles` are the fields that were chosen or are proposed, by header."""
    fields = {each.header: each.field or roles.get(each.header) for each in preview.columns}
    gold = next((header for header, field in fields.items() if field == "gold"), None)
    judges = [header for header, field in fields.items() if field in JUDGING]
    doubted = preview.proposal.truths if preview.proposal else []
    open_ = [name for name, field in fields.items() if field in (None, METADATA, "gold", *JUDGING)]
    likeliest = dict.fromkeys(name for name in (gold, *doubted, *open_) if name and name not in OWN_FIELDS)
    choices = [(NO_TRUTH, "None of them"), *((json.dumps({name: "gold"}), name) for name in likeliest)]
    is_open = preview.proposal is not None and gold is None
    return PanelCard(
        is_proposed=preview.proposal is not None,
        judges=judges,
        shown=[header for header, field in fields.items() if field == FIELDS],
        truth_choices=[("", "Choose…"), *choices] if is_open else choices,
        truth="" if is_open else json.dumps({gold: "gold"}) if gold else NO_TRUTH,
        truth_hint=_hint(preview, gold),
        without_gold=json.dumps({gold: METADATA} if gold else {}),
        without_judges=json.dumps(dict.fromkeys(judges, METADATA)) if preview.proposal else "",
        labels=join_list(preview.labels.labels) if preview.labels else "",
        is_ordered=bool(preview.labels and preview.labels.ordered),
    )


def _hint(preview: ImportPreview, gold: str | None) -> str:
    meaning = "It is the gold: it never votes, and verdicts are checked against it."
    if preview.proposal is None:
        return meaning
    if gold:
        return f"“{gold}” is proposed because of its name. {meaning}"
    if preview.proposal.truths:
        return f"Several names suggest the truth. {meaning} The others are kept as metadata."
    return f"No name suggests one. If people filled in a column, choose it. {meaning}"
