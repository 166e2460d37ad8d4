"""An answer is never cut down to a part that a different answer shares."""

import pytest

from tests.aggregation.builders import question
from tests.answers.helpers import distinct, spelling, spellings


@pytest.mark.parametrize(
    ("shape", "one", "other"),
    [
        ("{}, 2100 is a leap year.", "Yes", "No"),
        ("**{}** - the sum is 12 in both cases.", "Yes", "No"),
        ("{}. 57 has a factor of 3.", "Yes", "No"),
        ("{}: it holds for n = 4.", "True", "False"),
        ("Answer: {}, 91 is the number in question.", "yes", "no"),
        ('{{"answer": "{}, there are 3 of them in it"}}', "Yes", "No"),
        ('{}, it is called "Lisbon" today.', "Yes", "No"),
        ("{}, but only if it is over 18.", "Yes", "No"),
        ("Let me check.\n{}, 91 is such a number.", "Yes", "No"),
        ("{} because 7 divides 91.", "Yes", "No"),
        ("{} it is so for 91.", "Yes", "No"),
        ("{}, 91 is of that kind.", "Yep", "Nope"),
        ("Answer: 91 {} prime", "is", "is not"),
        ("So the number 91 {} prime.", "is", "isn't"),
        ("Answer: No, {}", "5", "7"),
        ("No, it is {}.", "Paris", "Rome"),
        ("Yes, {}.", "if it rains hard", "unless it rains hard"),
    ],
)
def test_a_yes_or_no_belongs_to_the_answer(shape, one, other):
    assert distinct(shape.format(one), shape.format(other)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Yes", "No"),
        ("**True**", "**False**"),
        ("Paris.", "Rome."),
        ("New York", "Los Angeles"),
        ("Guilty.", "Not guilty."),
        ("B", "C"),
        ("42", "43."),
    ],
)
@pytest.mark.parametrize("closing", ["That is all there is to it.", "\nI checked this against the passage."])
def test_an_opening_answer_counts_before_a_shared_last_line(one, other, closing):
    assert distinct(f"{one}\n{closing}", f"{other}\n{closing}") == 2


def test_an_opening_number_counts_before_a_shared_line_with_another_number():
    assert spellings("42\nThat took 3 steps.", "43\nThat took 3 steps.") == ["42", "43"]


@pytest.mark.parametrize(
    ("one", "other"), [("Sure!", "Okay."), ("First try.", "Let me see."), ("# Geography", "Hmm")]
)
def test_a_greeting_or_heading_is_no_opening_answer(one, other):
    assert distinct(f"{one}\nThe capital is Paris.", f"{other}\nThe capital is Paris.") == 1


@pytest.mark.parametrize(
    "shape",
    [
        "Score: {} out of 5",
        "I would give it {} stars out of 5.",
        "I rate this essay {} on a scale of 1 to 5.",
        "It deserves {} on a scale from 1-10.",
        "Rating: {} (out of 10)",
        "Rating: **{}** out of 10",
        "Rating: [[{}]] out of 10",
        "It gets {} out of a possible 5.",
        "My rating is {} on a 5-point scale.",
        "So the roots are **{}** and **7**.",
        "The quotient is {} remainder 7.",
        "The match ended {}–7.",
        "it opened on {} may 1990.",
        "The first is \\boxed{{{}}}. The second is \\boxed{{9}}.",
        "<answer>{}</answer> or <answer>9</answer>",
        "It passes {} of 10 checks.",
        "The lines cross at ({}, -7).",
        "So the vector is [1, {}, 7].",
        "So the interval is ({}, 7].",
        "Hence the roots are {} and 7.",
        "We get x = {} or x = 7.",
        "The solution is x = {}, y = 7.",
        "Answer: width = {}, height = 7",
        "The width is {} and the height is 7.",
        "The terms are 1, {}, and 7.",
        "The trip takes {} hours 30 minutes.",
        "It needs from {} to 7 days.",
        "The room measures {} by 7 metres.",
        "The derivative is {}x + 7.",
        "The ratio comes to {} : 7.",
        "She has {} pears and 18 apples.",
        "It opened on May {}, 1990.",
        "It was signed on the {}th of Sept 1990.",
        "The bridge fell on {} Dec. 1879.",
        "The launch was on Monday, {} March 2021.",
        "Sie wurde am {}. Mai 1990 gebaut.",
        "\\boxed{{{}}}; \\boxed{{9}}",
        "$x = \\boxed{{{}}}$ or $x = \\boxed{{9}}$",
        "\\boxed{{{}}} \\text{{ or }} \\boxed{{9}}",
        "\\[ \\boxed{{{}}} \\]\nor\n\\[ \\boxed{{9}} \\]",
        "\\boxed{{{}}} \\quad \\boxed{{9}}",
        "The width is \\boxed{{{}}} cm and the height is \\boxed{{9}} cm.",
        "(a) \\boxed{{{}}}\n(b) \\boxed{{9}}",
        "- Width: \\boxed{{{}}}\n- Height: \\boxed{{9}}",
        "<|begin_of_box|>{}<|end_of_box|> and <|begin_of_box|>9<|end_of_box|>",
        "Answer:\n- 9\n- {}",
    ],
)
def test_every_value_of_a_rating_list_date_or_several_boxes_is_kept(shape):
    assert distinct(shape.format(4), shape.format(2)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Rating: 4 out of 5", "Rating: 4 out of 10"),
        ("It opened in May 1990.", "It opened in June 1990."),
        ("It opened on 3 May.", "It opened on 3 Jun."),
        ("He died in the year 44 BC.", "He died in the year 44 AD."),
        ("x = \\boxed{2}, y = \\boxed{9}", "y = \\boxed{2}, x = \\boxed{9}"),
        ("The sum is equal to x + 7.", "The sum is equal to y + 7."),
        ("The product is 2-butanol.", "The product is 2-pentanone."),
        ("\\boxed{\\text{3-methylhexane}}", "\\boxed{\\text{3-ethylhexane}}"),
        ("Answer: 12 Monkeys", "Answer: 12 Angry Men"),
        ("Answer: 10 Downing Street", "Answer: 10 Baker Street"),
        ("Answer: 5 km north", "Answer: 5 km south"),
        ("The ship ends up 5 km east.", "The ship ends up 5 km west."),
        ("Answer: 30°N", "Answer: 30°S"),
        ("Answer: 90 degrees clockwise", "Answer: 90 degrees counterclockwise"),
        ("Answer: 1st Avenue", "Answer: 1st Street"),
        ('It is "red" and "blue".', 'It is "green" and "blue".'),
        ("Positive.\nHope this helps!", "Negative.\nHope this helps!"),
        ("It lies in Peru.\nThat settles the question.", "It lies in Chile.\nThat settles the question."),
        ("Answer: 5 more", "Answer: 5 fewer"),
        ("Answer: (A) copper, (C) silver", "Answer: (A) copper, (D) glass"),
        ("Answer: A. copper and C. silver", "Answer: A. copper"),
        ("The answer is **(A) copper** and **(C) silver**.", "The answer is **(A) copper** and **(D) tin**."),
        ("Answer: A) copper; C) silver", "Answer: A) copper; D) glass"),
        ("Answer: (A) copper or (C) silver", "Answer: (A) copper"),
        ("Answer:\n(A) copper\n(C) silver", "Answer:\n(A) copper\n(D) glass"),
        ("故选A、C。", "故选A、D。"),
    ],
)
def test_words_that_carry_meaning_are_kept(one, other):
    assert distinct(one, other) == 2


def test_a_shared_number_under_different_opening_words_is_a_guess():
    texts = [f"{word}\n\nThe text has 3 sentences." for word in ("Safe", "Unsafe")]
    assert question(*({"text": text} for text in texts))["review_reasons"] == ["guessed"]


def test_several_worded_options_are_their_letters():
    assert spellings("Answer: (C) silver and (A) copper", "Answer: A, C") == ["A, C", "A, C"]


@pytest.mark.parametrize(
    "answer",
    ["(B) Lisbon, as (A) Madrid and (C) Rome are inland", "(B) Lisbon, and (C) is wrong", "(B) A and C"],
)
def test_options_that_are_only_talked_about_are_not_chosen(answer):
    assert spelling(f"Answer: {answer}", "choice") == "B"


def test_a_sentence_that_denies_the_number_is_counted_against_it():
    texts = ["So it comes to 91."] * 3 + ["So it is surely not 91."] * 2
    assert question(*({"text": text} for text in texts))["has_conflict"]
