"""The figures about a panel's judges, as tables."""

from collections.abc import Iterator

from aggregation.learning.panel_report import JudgeScore, PanelReport
from aggregation.learning.panel_summary import alpha_in_words
from aggregation.reports.tables import Part, Table, as_number, as_range, as_share, printable, table
from aggregation.wording import amount, listing


def panel_parts(report: PanelReport, *, matrices: bool = False) -> Iterator[Part]:
    yield printable(" ".join(report["summary"]), None)
    yield _judges(report)
    yield "\n".join(_remarks(report))
    yield from (_confusion(judge) for judge in report["judges"] if matrices)


def _name(source: str) -> str:
    return printable(source) or "(none)"


def _judges(report: PanelReport) -> Table:
    headers = ["judge", "cases", "took a side", "agrees with others"]
    if report["labelled"]:
        headers += ["accuracy", "95% interval", "kappa", "leans to", "vote without it"]
    rows = (
        [
            _name(judge["source"]),
            str(judge["cases"]),
            str(judge["decided"]),
            as_share(judge["agreement"]),
            as_share(judge["accuracy"]),
            as_range(judge["interval"]),
            as_number(judge["kappa"]),
            f"{printable(lean['label'])} {lean['given'] - lean['true']:+.1%}"
            if (lean := judge["lean"])
            else "-",
            "dropped" if judge["is_dropped"] else as_share(judge["accuracy_without"]),
        ][: len(headers)]
        for judge in report["judges"]
    )
    return table(f"Judges of {amount(report['cases'], report['kind'])}, each by itself", headers, rows)


def _remarks(report: PanelReport) -> Iterator[str]:
    if report["accuracy"] is not None:
        yield f"A plain vote of all judges, each with one voice: {as_share(report['accuracy'])}."
    if subset := report["subset"]:
        yield f"The fewest that did as well on {amount(subset['picked_on'], 'label')}: {_names(subset['sources'])}."
    if report["alpha"] is not None:
        yield f"Krippendorff's alpha: {report['alpha']:.3f} (the judges {alpha_in_words(report['alpha'])})."
    for group in report["near_copies"]:
        yield f"Near-copies, agreeing {as_share(group['agreement'])} of the time: {_names(group['sources'])}."
    yield from report["notes"]


def _names(sources: list[str]) -> str:
    return listing([_name(each) for each in sources])


def _confusion(judge: JudgeScore) -> Table:
    matrix = judge["confusion"] or {}
    labels = list(dict.fromkeys([*matrix, *(label for row in matrix.values() for label in row)]))
    return table(
        f"Confusion matrix of {_name(judge['source'])}",
        ["truth \\ judge", *map(printable, labels)],
        ([printable(truth), *(str(row.get(label, 0)) for label in labels)] for truth, row in matrix.items()),
    )
