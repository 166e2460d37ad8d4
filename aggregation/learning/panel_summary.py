"""What the figures about a panel come to, in a few plain sentences."""

from aggregation.learning.panel_report import PanelReport, Rival, Subset
from aggregation.policy import LEARNED
from aggregation.wording import amount, listing, quoted

_NAMED = 4
# Krippendorff's own marks: reliable from the first, and good for tentative conclusions from the second.
_ALPHA_WORDS = ((0.8, "agree well"), (0.667, "agree fairly well"), (0.2, "often disagree"))
_FINDINGS = {
    "better": "better than",
    "as_good": "as good as",
    "unclear": "not clearly different from",
    "worse": "worse than",
}


def summarise(report: PanelReport, *, is_a_panel: bool) -> list[str]:
    if not any(judge["source"] for judge in report["judges"]):
        return [
            "These judgments name no source, so there are no judges to compare. Give each judgment a source."
        ]
    if report["subset"]:
        return _about_the_subset(report["subset"], report)
    said = [] if report["alpha"] is None else [f"The judges {alpha_in_words(report['alpha'])}."]
    if not report["labelled"]:
        return [
            *said,
            "To learn which of them is right, give some fifty cases a label, by reviewing them or as gold.",
        ]
    if not is_a_panel and len(report["judges"]) > 1:
        return [
            *said,
            "The sources differ from case to case, so there is no fixed panel to pick judges from.",
        ]
    return [
        *said,
        f"With {amount(report['labelled'], 'label')}, each judge's accuracy is known only within its interval.",
    ]


def alpha_in_words(alpha: float) -> str:
    return next(
        (words for least, words in _ALPHA_WORDS if alpha >= least), "agree little more than by chance"
    )


def _about_the_subset(subset: Subset, report: PanelReport) -> list[str]:
    sources, everyone = (
        subset["sources"],
        sum(not each["is_dropped"] for each in report["judges"]) + report["unlisted"],
    )
    tested = f"{subset['accuracy']:.1%} of {amount(subset['tested_on'], 'label')} that played no part in the choice"
    if len(sources) == everyone:
        return [
            f"No smaller panel did as well as all {everyone:,} judges. Their plain vote is right on {tested}."
        ]
    names = listing([quoted(each) if each else "the unnamed source" for each in sources])
    who = (
        f"{names} alone"
        if len(sources) == 1
        else f"A plain vote of {names if len(sources) <= _NAMED else amount(len(sources), 'judge')}"
    )
    rivals = ", and ".join(_against(each, everyone) for each in subset["against"])
    advice = ["More labels would settle it."] * any(
        each["finding"] == "unclear" for each in subset["against"]
    )
    return [f"{who[0].upper()}{who[1:]} is right on {tested}.", f"That is {rivals}.", *advice]


def _against(rival: Rival, everyone: int) -> str:
    name = (
        "a model learned from them all"
        if rival["strategy"] == LEARNED
        else f"a plain vote of all {everyone:,} judges"
    )
    return f"{_FINDINGS[rival['finding']]} {name} ({rival['accuracy']:.1%})"
