"""Measures answer extraction: accuracy, speed, and how time grows on hostile text.

Usage: python -m benchmarks.answers DATA_FOLDER [--hostile]

The folder holds `questions-*.jsonl` files of cases with `gold`. Times are CPU time, the best of a few runs.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aggregation import Candidate, aggregate
from aggregation.answers import read_answers
from aggregation.cases import AnswerType
from aggregation.limits import MAX_TEXT_LENGTH

ANSWER_TYPES: tuple[AnswerType, ...] = ("auto", "choice")
# An opening, and a piece that is repeated after it up to the size of the text.
HOSTILE = [
    *(("", piece) for piece in ("\\boxed{", "\\boxed{}", "{", '{"answer":', "Answer:", "The answer is not ")),
    *(
        ("", piece)
        for piece in (" ", "*", "9", "1 ", "<think>", "</think>", "</s>x", "\n", "\nQ:", '"', "\\(")
    ),
    *(("Answer: 1", piece) for piece in (" ", "*", ",000", " (", " a", "=", "\\text{", "\u0315\u0301")),
    *(
        ("", piece)
        for piece in ("<b>", "<b>1</b>", "<a b=c ", "&amp;", "\x1b[0m", "<<1=", "`&", "\\boxed{1}, ")
    ),
    *(
        ("So it is ", piece)
        for piece in ("1 and ", "1 in 2 days ", "(1, ", "111 000 ", "1-a", "1 because ", "1 (a ")
    ),
    *(("Yes, ", piece) for piece in (" ", "yes.\n", "*")),
    *(("Answer:\n", piece) for piece in ("- 1\n", "(A) a, ", "a b c 1 2.\nAnswer:\n", "1.\n Q:\n")),
    *(("Answer: A is wrong", piece) for piece in (" so", ",", " ≈ 0.1")),
    *(('{"answer": "', piece) for piece in ("\\", '" ', "{")),
]


def cpu_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def report_file(path: Path) -> None:
    with path.open(encoding="utf-8") as lines:
        cases: list[dict[str, Any]] = [json.loads(line) for line in lines]
    accuracy = sum(bool(aggregate(case)["correct"]) for case in cases) / len(cases)
    questions = [
        ([Candidate(text=each["text"]) for each in case["candidates"]], case.get("answer_type", "auto"))
        for case in cases
    ]
    seconds = cpu_seconds(lambda: [read_answers(*question) for question in questions], runs=5)
    speed = sum(len(candidates) for candidates, _ in questions) / seconds
    print(f"{path.name:<32}{len(cases):>6}{accuracy:>10.2%}{speed:>16,.0f}")


def slowest_reading(opening: str, piece: str, size: int) -> float:
    """`choice` is tried too, since it searches on past every answer that is not an option."""
    candidates = [Candidate(text=(opening + piece * (size // len(piece)))[: size - 1] + "x")]
    return max(cpu_seconds(partial(read_answers, candidates, each), runs=1) for each in ANSWER_TYPES)


def report_hostile() -> None:
    sizes = (MAX_TEXT_LENGTH // 10, MAX_TEXT_LENGTH)
    print(f"\n{'Hostile text, in characters':<32}{sizes[0]:>10,}{sizes[1]:>12,}  growth (10 is linear)")
    for opening, piece in HOSTILE:
        small, large = (slowest_reading(opening, piece, size) for size in sizes)
        name = ascii(opening + piece * 2)[1:-1][:28] + "..."
        print(f"{name:<32}{small:>9.3f}s{large:>11.3f}s{large / small:>8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures answer extraction.")
    parser.add_argument("data", type=Path, help="a folder of questions-*.jsonl files")
    parser.add_argument("--hostile", action="store_true", help="also time hostile text, which is slow")
    arguments = parser.parse_args()
    paths = sorted(arguments.data.glob("questions-*.jsonl"))
    if not paths:
        parser.error("the folder holds no questions-*.jsonl file")

    print(f"{'Majority vote':<32}{'cases':>6}{'right':>10}{'completions/s':>16}")
    for path in paths:
        report_file(path)
    if arguments.hostile:
        report_hostile()


if __name__ == "__main__":
    main()
