"""Invented votes of judges that do not exist, on whether a response matches its reference."""

from typing import Any

_JUDGES = ("strict-judge", "lenient-judge", "small-judge", "exact-match", "careful-judge")
# A character is one judge's vote: y is correct, n is incorrect, and x is a failure.
_VOTES: dict[str, dict[str, Any]] = {
    "y": {"label": "correct", "reasoning": "The response and the reference mean the same."},
    "n": {"label": "incorrect", "reasoning": "The response does not give what the reference gives."},
    "x": {"error": "the judge timed out"},
}


def _item(
    name: str, text: str, response: str, reference: str, votes: str, gold: str | None = None
) -> dict[str, Any]:
    return {
        "id": name,
        "text": text,
        "fields": {"response": response, "reference": reference},
        "gold": gold,
        "votes": [{"source": judge, **_VOTES[mark]} for judge, mark in zip(_JUDGES, votes, strict=True)],
    }


# fmt: off
ITEMS = [
    _item("planet", "Which planet is the largest?", "Jupiter.", "Jupiter", "yyyyy", "correct"),
    _item("ocean", "Which ocean is the deepest?", "The Atlantic.", "The Pacific", "nnnnn", "incorrect"),
    _item("salt", "What is the chemical name of table salt?", "NaCl", "Sodium chloride", "nynny", "correct"),
    _item("roots", "Solve $x^2 - 5x + 6 = 0$.",
          "It factors as $(x - 2)(x - 3)$, so:\n\n- $x = 2$\n- $x = 3$", r"$x \in \{2, 3\}$", "yyyny", "correct"),
    _item("fraction", r"What is $\frac{1}{3} + \frac{1}{6}$?",
          r"Adding tops and bottoms gives **$\frac{2}{9}$**.", r"$\frac{1}{2}$", "nynnn", "incorrect"),
    _item("boiling", "At what temperature does water boil at sea level?", "212 degrees", "100 °C", "nyxny"),
    _item("sorting", "How do you sort a Python list in place?", "Call `sorted(items)`.", "`items.sort()`", "nyynn"),
    _item("hexagon", "How many sides has a hexagon?", "Six", "6", "yyyny"),
]
# fmt: on
