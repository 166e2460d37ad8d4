"""Invented questions, and completions written to look like several models' habits."""

from typing import Any


def _question(name: str, text: str, gold: str | None, *completions: tuple[str, float]) -> dict[str, Any]:
    candidates = [
        {
            "source": f"model-{letter}",
            "text": completion.removesuffix("…"),
            "score": score,
            "finish_reason": "length" if completion.endswith("…") else "stop",
        }
        for letter, (completion, score) in zip("abcdef", completions, strict=False)
    ]
    return {"id": name, "text": text, "gold": gold, "candidates": candidates}


# fmt: off
QUESTIONS = [
    _question("ferry-takings", "A ferry carries 247 people who each pay $5. How much does it take?", "1235",
              ("247 × 5 = 1,235.\n\nThe answer is $1,235.", 0.96),
              ('{"reasoning": "250 × 5 is 1250, less 15", "answer": "1235"}', 0.93),
              ("Multiply the fare by the passengers:\n\\[ 247 \\cdot 5 = \\boxed{1235} \\]", 0.97),
              ("<think>Maybe 1225. No, carry the 3.</think>\n**Final answer:** 1235 dollars", 0.9)),
    _question("two-coins", "Two fair coins are tossed. What is the chance that they differ?", "1/2",
              ("Two of the four outcomes differ, so it is $\\boxed{\\dfrac{1}{2}}$.", 0.95),
              ("HT and TH, out of four.\nAnswer: 0.5", 0.91),
              ("They are both heads, both tails or different.\nAnswer: 1/3", 0.22),
              ("Whatever the first shows, the second differs half the time.\n#### 1/2", 0.94)),
    _question("fence-posts", "A 30 m fence has a post every 3 m, ends included. How many posts are there?", "11",
              ("30 ÷ 3 = 10.\nAnswer: 10", 0.41), ("One post for each 3 m.\nThe answer is 10.", 0.38),
              ("There are 10 gaps, and one more post than gaps.\nAnswer: 11", 0.97),
              ("30 / 3 = 10 posts.\nResult: 10", 0.35), ("Posts stand at 0, 3, ..., 30.\nAnswer: 11", 0.95)),
    _question("average-speed", "A van goes out at 30 km/h and back at 60 km/h. What is its average speed?", "40",
              ("Halfway between 30 and 60.\nAnswer: 45 km/h", 0.3),
              ("Over 60 km each way it takes 3 hours for 120 km.\nAnswer: 40 km/h", 0.96),
              ("The harmonic mean is \\boxed{40}.", 0.92), ("(30 + 60) / 2 = 45.\nThe answer is 45.", 0.27)),
    _question("letter-count", "How often does the letter s occur in “possessiveness”?", "6",
              ("Answer: 5", 0.5), ("p-o-s-s-e-s-s-i-v-e-n-e-s-s.\nAnswer: 6", 0.88), ("Answer: 4", 0.31),
              ("There are three pairs.\nThe answer is 6.", 0.79), ("Answer: 7", 0.24)),
    _question("densest", "Which is the densest?\nA. Ice\nB. Sea water\nC. Olive oil\nD. Fresh water", "B",
              ("Salt adds mass. The answer is (B).", 0.94), ("**Answer:** B", 0.9),
              ("Ice and oil both float.\nAnswer:\nB. Sea water", 0.92)),
    _question("spare-chairs", "A hall has 40 chairs and 28 guests. How many chairs are spare?", "12",
              ("40 - 28 = 12, so the hall has 12 chairs to spare.", 0.9),
              ("Seating everyone leaves the hall short by 12 chairs.", 0.3)),
    _question("ran-out", "What is the sum of the whole numbers from 1 to 200?", "20100",
              ("Let us add them one by one: 1, 3, 6, 10, 15, 21 and…", 0.1),
              ("200 × 201 / 2 = 20,100.\nAnswer: 20,100", 0.98), ("Pair the ends, so each pair makes…", 0.4)),
    _question("nothing-back", "What is the 50th prime number?", "229",
              ("", 0.0), ("The primes begin 2, 3, 5, 7, 11 and…", 0.1)),
]
# fmt: on
