"""The same panel as cases, as a wide DataFrame and as a long one."""

import pandas as pd
import polars as pl

LIBRARIES = [pd.DataFrame, pl.DataFrame]
JUDGES = [f"j{number}" for number in range(5)]


def wide_rows(cases):
    return [
        {"id": case["id"], "gold": case.get("gold")}
        | {vote["source"]: vote["label"] for vote in case["votes"]}
        for case in cases
    ]


def long_rows(cases):
    return [
        {"id": case["id"], "gold": case.get("gold"), "judge": vote["source"], "label": vote["label"]}
        for case in cases
        for vote in case["votes"]
    ]
