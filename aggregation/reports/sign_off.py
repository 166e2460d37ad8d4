"""A sign-off's record as a statement and a table."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from aggregation.reports.tables import Part, as_share, printable, table
from aggregation.wording import amount, percent

if TYPE_CHECKING:
    from aggregation.signing.asking import SignOff

_VERDICTS_SHOWN = 10


def sign_off_parts(record: "SignOff") -> Iterator[Part]:
    cases, reviews = len(record["verdicts"]), len(record["reviewed"])
    state = (
        "Signed off"
        if record["state"] == "signed"
        else "Not signed off, since too many cases could not be decided"
    )
    yield (
        f"{state}. With {percent(record['confidence'])} confidence, at most {as_share(record['error_bound'])} of the "
        f"{cases:,} verdicts is wrong. The limit was {percent(record['max_error'])}.\n"
        f"It took {amount(reviews, 'review')}, or {as_share(reviews / cases)} of the cases. "
        f"They mended {amount(len(record['errors']), 'error')}."
    )
    counts = Counter(record["verdicts"].values())
    yield table(
        "The commonest verdicts" if len(counts) > _VERDICTS_SHOWN else "Verdicts",
        ["verdict", "cases", "share"],
        (
            [printable(name or "(none)"), f"{count:,}", as_share(count / cases)]
            for name, count in counts.most_common(_VERDICTS_SHOWN)
        ),
    )
