import pytest

from tests.answers.helpers import spelling


@pytest.mark.parametrize(
    "text",
    [
        "The answer is (B).",
        "Answer: b",
        "Answer: **B**",
        "Answer: B) Lisbon",
        "Answer: [B]",
        "Answer: Option B",
        "Answer: B - Lisbon",
        "**Answer: B. Lisbon**",
        "The answer is **(B) Lisbon**, not (C).",
        "The answer is B because A is inland.",
        "The correct option is (B).",
        "\\boxed{\\textbf{(B) } 12}",
        "The answer is (B).\nThis answer is a guess.",
        "The answer is not (A) but (B).",
        "The answer is not listed.\nThe closest is (B).",
        "A coast is needed, so I would go with B.",
        "Of these, the port is:\nB. Lisbon",
    ],
)
def test_an_option_is_read_however_it_is_dressed(text):
    assert spelling(text, "choice") == "B"


@pytest.mark.parametrize(
    "text",
    [
        "Answer: Berlin",
        "The answer is a dog.",
        "Answer: A dog",
        "Answer: I cannot tell",
        "Answer: C++",
        "The answer is (A) or (B).",
        "The answer is not (A).",
        "We then compute P(A) from the table",
        "Options:\nA. Madrid\nB. Lisbon",
    ],
)
def test_only_a_whole_token_that_was_chosen_is_a_choice(text):
    assert spelling(text, "choice") is None
