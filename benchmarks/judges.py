"""The claims' judge against stored scores and a plain pipeline, and retrieval against each claim's own passages.

    python -m benchmarks.judges CLAIMS.jsonl [--model NAME] [--claims 60]

The file holds claims with `gold`, and evidence with `text` and the scores that some model gave it.
"""

import json
import random
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import cast

import torch
from transformers import pipeline

from aggregation.cases import Case, Evidence
from aggregation.engine import aggregate_case
from aggregation.parsing import parse_case
from aggregation.policy import Policy
from verdicts.judges.base import JudgeError
from verdicts.judges.citing import Citation
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.offline import FileLibrary
from verdicts.judges.settings import JudgeSettings, Models


def evidence_of(case: Case) -> Sequence[Evidence]:
    return cast(Sequence[Evidence], case.judgments)


def compare(cases: list[Case], loaded_judges: LoadedJudges) -> None:
    judge = loaded_judges.nli
    every = [(case.text or "", item) for case in cases for item in evidence_of(case)]
    pairs = [
        (claim, item)
        for claim, item in every
        if len(judge.tokenizer(item.text, claim)["input_ids"]) <= judge.max_tokens
    ]
    plain = pipeline(
        "text-classification", loaded_judges.models.nli_model, device=judge.device, dtype=torch.float32
    )
    started = time.perf_counter()
    judged = judge.judge([(claim, Evidence(None, text=item.text)) for claim, item in pairs])
    between = time.perf_counter()
    plain([{"text": item.text, "text_pair": claim} for claim, item in pairs], top_k=None)
    ended = time.perf_counter()
    same = fmean(new.label == old.label for new, (_, old) in zip(judged, pairs, strict=True))
    print(f"{len(pairs)} of {len(every)} passages fit. The top label is the stored one for {same:.1%}.")
    print(
        f"Passages a second: {len(pairs) / (between - started):.2f}; a pipeline: {len(pairs) / (ended - between):.2f}"
    )
    again = {id(old): replace(new, key=old.key) for new, (_, old) in zip(judged, pairs, strict=True)}
    rejudged = [
        replace(case, judgments=tuple(again[id(each)] for each in case.judgments if id(each) in again))
        for case in cases
    ]
    right = fmean(aggregate_case(case, Policy(strategy="decisive_evidence"))["correct"] for case in rejudged)
    print(f"With these scores, decisive_evidence matches gold on {right:.1%} of the {len(cases)} claims.")


def recall(cases: list[Case], loaded_judges: LoadedJudges) -> None:
    texts = dict.fromkeys(item.text for case in cases for item in evidence_of(case))
    library = FileLibrary(loaded_judges, [Citation(text, "", "", 1, None) for text in texts])
    shares = []
    for case in cases:
        own = {item.text for item in evidence_of(case)}
        try:
            found = library.evidence_for(case.text or "", JudgeSettings(passages=5))
        except JudgeError:
            found = []
        shares.append(len(own & {item.text for item in found}) / len(own))
    print(
        f"In {len(texts):,} passages, recall at 5 is {fmean(shares):.1%}; {fmean(map(bool, shares)):.1%} find any."
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default=Models.nli_model)
    parser.add_argument("--claims", type=int, default=60, help="how many to judge, chosen at random")
    parser.add_argument("--no-retrieval", action="store_true")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8") as file:
        cases = [parse_case(json.loads(line)) for line in file]
    loaded_judges = LoadedJudges(Models(nli_model=options.model), retries=0)
    compare(random.Random(0).sample(cases, options.claims), loaded_judges)
    if not options.no_retrieval:
        recall(cases, loaded_judges)


if __name__ == "__main__":
    main()
