"""A sign-off in words that need no knowledge of the desk."""

from math import ceil
from typing import Any

from aggregation.reports.plots import Line, Plot
from aggregation.signing.progress import Role
from verdicts.models import SignOff
from verdicts.usecases.signing.record import SECONDS_A_REVIEW, Record

_ROLES = {
    Role.STARTER: "Picked at random, to teach the machine",
    Role.TEACHING: "Doubtful, to teach the machine",
    Role.SAMPLE: "The random sample",
    Role.DOUBTFUL: "Doubtful, to mend more errors",
    Role.OUT_OF_TURN: "Reviewed meanwhile for other reasons",
}


def present_record(record: Record) -> dict[str, Any]:
    sign_off, forecast = record.sign_off, record.forecast
    context = {
        "record": record,
        "sign_off": sign_off,
        "limit": as_percent(sign_off.max_error),
        "confidence": as_percent(sign_off.confidence),
        "bound": bound_of(sign_off),
        "most_wrong": round(sign_off.error_bound * sign_off.cases),
        "rows": [
            (told, record.reviews[role], record.errors.get(role, 0))
            for role, told in _ROLES.items()
            if role in record.reviews
        ],
        "errors": sum(record.errors.values()),
        "plot": _plot(sign_off),
        "seconds": SECONDS_A_REVIEW,
    }
    if forecast:
        context |= {"reviews_to_go": _range(forecast.reviews), "minutes_to_go": _range(forecast.minutes)}
    return context


def bound_of(sign_off: SignOff) -> str:
    """Rounded up, though not past a limit that it is within."""
    rounded = ceil(round(sign_off.error_bound * 1000, 6)) / 1000
    return as_percent(
        min(rounded, sign_off.max_error) if sign_off.error_bound <= sign_off.max_error else rounded
    )


def as_percent(share: float) -> str:
    return f"{100 * share:g}%"


def _range(ends: tuple[int, int]) -> str:
    low, high = (f"{int(float(f'{end:.2g}')):,}" for end in ends)
    return low if low == high else f"{low} to {high}"


def _plot(sign_off: SignOff) -> Plot:
    """From where the bound comes into view, since it starts near 100% and the last few points are what matters."""
    top = min(round(sign_off.max_error * 6, 4), 1.0)
    first = max((reviewed for reviewed, bound in sign_off.curve if bound > top), default=0)
    width = max(sign_off.reviewed - first, 2)
    points = [
        ((reviewed - first) / width, min(bound, top))
        for reviewed, bound in sign_off.curve
        if reviewed >= first
    ]
    limit = Line(
        f"The limit of {as_percent(sign_off.max_error)}",
        [(0, sign_off.max_error), (1, sign_off.max_error)],
        "guide",
    )
    table = [
        ["Reviews", "May be wrong"],
        *([f"{reviewed:,}", f"{bound:.1%}"] for reviewed, bound in sign_off.curve),
    ]
    ticks = [(100 * count / width, f"{first + count:,}") for count in (0, width // 2, width)]
    lines = [Line("The most that may be wrong", points), limit]
    return Plot(
        "bound", "The bound", "Reviews", f"Shown once it is under {as_percent(top)}", lines, table, top, ticks
    )
