import re

import pytest
from django.utils.html import strip_tags

from tests.builders import question, store
from tests.pages.reading import case_url
from verdicts.web.presenters.typesetting import typeset, typeset_answer, typeset_line


@pytest.mark.parametrize("text", ["$x^2$", r"\(x^2\)", r"\[x^2\]", "$$\nx^2\n$$", "So $$x^2$$ it is."])
def test_maths_is_typeset(text):
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in typeset(text)


def test_markdown_is_typeset():
    html = typeset("# Steps\n\n1. **Add**\n2. `stir`\n\n| a | b |\n|--:|---|\n| 1 | 2 |")
    assert set(re.findall(r"<(\w+)>", html)) >= {"b", "ol", "strong", "code", "table", "td"}


@pytest.mark.parametrize("text", ["Plain.", "It costs $5 and $10.", "2*3*4 = 2**3*3", "snake_case_name"])
def test_text_with_no_markup_is_left_alone(text):
    assert typeset(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "[a](javascript:alert(1)) ![b](http://example.org/b.png) <http://example.org>",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{&lt;script&gt;}$",
        r"$\href{javascript:alert(1)}{a} \style{position:fixed}{b} \color{white} c$",
        '```" onclick="alert(1)\ncode\n```',
    ],
)
def test_text_cannot_bring_its_own_tags_or_attributes(text):
    html = typeset(f"**Note**\n\n{text}")
    assert not re.search(r'<(script|img|a)\b|<[^>]* (href|style|src|mathcolor|on\w+)="', html)


@pytest.mark.parametrize(
    "text",
    [
        "[secret]: http://example.org",
        "[a](secret)",
        "<!-- secret -->",
        r"$\phantom{secret}$",
        r"$\frac{secret$",
    ],
)
def test_no_markup_hides_words(text):
    assert "secret" in strip_tags(typeset(f"**Note**\n\n{text}"))


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5+$x, or $3/$y.",
        "She has $20 and spends 5$ of it, then 3$.",
        "He paid $4 for apples (at $x) and $ 5.",
        "She asks, ``Why?'' and he says, ``Because.''",
        "Fill in ____ and ____, with x_1]_{0} and y_",
        '```json\n{"answer": "$5"}\n```',
    ],
)
def test_prices_blanks_and_fenced_json_are_left_alone(text):
    assert typeset(text) is None


def test_a_price_does_not_swallow_the_formula_after_it():
    assert strip_tags(typeset("At $5 each, $n^2$ cost $9.")).strip() == "At $5 each, n2 cost $9."


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**a** $50% + 7$", "a 50%+7"),
        ("\\[\na\n- b\n\n= c\n\\]", "a−b=c"),
        (r"So \boxed{\frac{1}{2}}", "So 12"),
    ],
)
def test_nothing_in_a_formula_is_taken_for_a_comment_or_for_markdown(text, shown):
    assert strip_tags(typeset(text)).strip() == shown


def test_a_list_keeps_its_own_numbers_and_a_table_that_would_lose_a_cell_stays_as_written():
    assert re.findall(r'value="(\d)"', typeset("3. a\n7. b")) == ["3", "7"]
    assert typeset("| a |\n|---|\n| 1 | secret |") is None


@pytest.mark.parametrize(
    ("text", "answer", "marked"),
    [
        ("It is **42** cm", "42", "<strong><mark>42</mark></strong>"),
        (r"\(6 \cdot 7 = \boxed{42}\)", "42", 'class="highlight"><mn>42</mn>'),
        (r"\(\text{It is 42}\)", "42", "<mark><math"),
        ("**a** b and c", "a** b", "<mark>a</mark></strong><mark> b</mark> and"),
    ],
)
def test_the_answer_stays_highlighted(text, answer, marked):
    span = (text.index(answer), text.index(answer) + len(answer))
    assert marked in typeset(text, span)
    assert marked in typeset_line(text, span)


def test_a_line_never_cuts_a_formula_in_two():
    text = f"Opening words. \\[{'x + ' * 40}y\\] Answer: 42"
    line = typeset_line(text, (len(text) - 2, len(text)), length=40)
    assert line.startswith('… <math display="inline">')
    assert line.count("<mi>x</mi>") == 40


@pytest.mark.parametrize(
    ("answer", "is_maths"), [(r"\sqrt{2}", True), (r"C:\users\new", False), ("3/8", False)]
)
def test_an_answer_is_typeset_only_if_it_is_latex(answer, is_maths):
    assert bool(typeset_answer(answer)) == is_maths


def test_a_question_and_its_candidates_are_typeset_with_their_source_at_hand(browser_as, questions):
    case = question(candidates=[{"text": r"So \(\boxed{4}\)."}]) | {"text": "What is $2^2$?"}
    page = browser_as(questions).get(case_url(store(questions, case))).text
    assert "<msup><mn>2</mn><mn>2</mn></msup>" in page
    assert "What is $2^2$?" in page
    assert 'class="highlight"><mn>4</mn>' in page
    assert r"So \(\boxed{<mark>4</mark>}\)." in page


def test_a_long_formula_in_a_line_can_wrap_and_loses_nothing():
    html = typeset(r"\(1000000 \cdot 2000000 = \frac{4000000 + 1}{2} = x\)")
    assert [strip_tags(each) for each in re.findall("<math.*?</math>", html)] == [
        "1000000·2000000=",
        "4000000+12=",
        "x",
    ]
