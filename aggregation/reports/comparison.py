"""A comparison of two runs as sentences and tables."""

from collections.abc import Iterator

from aggregation.learning.comparison import RunComparison
from aggregation.reports.tables import Part, as_range, as_share, printable, table

OUTCOMES = {
    "broken": "Broken",
    "fixed": "Fixed",
    "both_wrong": "Wrong in both",
    "both_right": "Right in both",
    "unlabelled": "No label",
}
_FLIPS_SHOWN = 20


def finding_in_words(found: RunComparison, a: str = "A", b: str = "B") -> str:
    if found["difference"] is None or found["interval"] is None:
        return "No shared case has a label, so neither can be called more accurate."
    low, high = (f"{100 * end:+.1f}" for end in found["interval"])
    figures = f"{100 * found['difference']:+.1f} points (95% interval: {low} to {high})"
    return {
        "better": f"{b} is more accurate than {a}: {figures}.",
        "worse": f"{b} is less accurate than {a}: {figures}.",
    }.get(found["finding"], f"The labels do not show which is more accurate. {b} against {a}: {figures}.")


def flips_in_words(found: RunComparison, b: str = "B") -> str:
    told = f"The verdict differs in {len(found['flipped']):,} of the {found['cases']:,} shared cases."
    mended = f" {b} fixes {found['fixed']:,} and breaks {found['broken']:,}."
    return told + mended * bool(found["labelled"] and found["flipped"])


def comparison_parts(found: RunComparison) -> Iterator[Part]:
    yield "\n".join(
        [finding_in_words(found), flips_in_words(found), *(printable(each, None) for each in found["notes"])]
    )
    yield table(
        f"{found['cases']:,} shared, {found['labelled']:,} with a label",
        ["run", "accuracy", "95% interval", "to review", "not shared"],
        (
            [
                name,
                as_share(run["accuracy"]),
                as_range(run["interval"]),
                f"{run['needs_review']:,}",
                f"{run['unshared']:,}",
            ]
            for name, run in (("A", found["a"]), ("B", found["b"]))
        ),
    )
    for outcome, name in OUTCOMES.items():
        flips = [each for each in found["flipped"] if each["outcome"] == outcome]
        first = f" (the first {_FLIPS_SHOWN})" if len(flips) > _FLIPS_SHOWN else ""
        yield table(
            f"{name}: {len(flips):,}{first}",
            ["id", "A", "B", "gold"],
            (
                [printable(cell or "-") for cell in (each["id"], each["a"], each["b"], each["gold"])]
                for each in flips[:_FLIPS_SHOWN]
            ),
        )
