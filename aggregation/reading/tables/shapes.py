"""Tables of well-known shapes that are not a row for each judgment, each with what to do."""

import re
from collections.abc import Sequence

from aggregation.kinds.columns import fold
from aggregation.reading.advice import set_column

_OF_A_PROVIDER = re.compile(r"\[[^\]]+\] .")
_MELT = "Give each judgment a row of its own, with its column's name as the source (pandas' melt does that)"


def known_shape(headers: Sequence[str]) -> str | None:
    """For a table whose columns could not be placed."""
    names = {fold(header): header for header in headers}
    if any(map(_OF_A_PROVIDER.match, headers)):
        return (
            "this looks like promptfoo's table, with a column for each provider and prompt. "
            f"{_MELT}, and keep only the output in each cell, without its [PASS] or [FAIL] and the reason. "
            "To count its assertions as votes, use promptfoo's JSON output, which is read as it is"
        )
    if names.keys() >= {"userinput", "response"}:
        gold = f", and {set_column(names['reference'], 'gold')}" if "reference" in names else ""
        return (
            "this looks like a table from Ragas, whose metrics are not votes. To compare the responses to each "
            f"input, {set_column(names['userinput'], 'question')}{gold}"
        )
    if names.keys() >= {"annotationid", "annotator"}:
        return (
            "this looks like Label Studio's table. Its JSON export is read as it is. In the table, the label is in "
            "the column named after the labelling control"
        )
    return None
