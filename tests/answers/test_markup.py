import pytest

from aggregation.answers import canonical, matches_gold, read_answers
from aggregation.cases import Candidate
from tests.answers.helpers import distinct, spelling


@pytest.mark.parametrize(
    ("text", "answer", "highlighted"),
    [
        ("\x1b[1mAnswer:\x1b[0m \x1b[38;5;82m42\x1b[0m\x1b[K", "42", "42"),
        ("Of 6 rows we get \x1b[32m4\x1b[1m2\x1b[0m", "42", "4\x1b[1m2"),
        ('{"answer": "\\u001b[32mParis\\u001b[0m"}', "Paris", "Paris"),
        ("<p><strong>Answer</strong>: <span class='x'>Paris</span></p><p>It is big.</p>", "Paris", "Paris"),
        ("<div>6 rows of 7<br/>Answer:&nbsp;42<br>Done in 3 steps</div>", "42", "42"),
        ("<table><tr><td>Answer</td><td>B</td></tr></table>", "B", "B"),
        ("Answer: &quot;AT&amp;T&quot;", "AT&T", "AT&amp;T"),
        ("Answer: &#8722;5", "-5", "&#8722;5"),
        ("&lt;answer&gt;caf&eacute;&lt;/answer&gt;", "café", "caf&eacute;"),
        ("Answer: 10<sup>2</sup>", "10^{2}", "10<sup>2</sup>"),
        ("It is $<<6*7=42>>42 in all.", "42", "$<<6*7=42>>42"),
    ],
)
def test_markup_is_no_part_of_the_answer_and_the_span_is_in_the_original(text, answer, highlighted):
    (found,) = read_answers([Candidate(text=text)]).answers
    assert (found.spelling, text[slice(*found.span)]) == (answer, highlighted)


@pytest.mark.parametrize(
    "answer",
    ["x<y and z>w", "a<b and c>d", "a<b>c", "List<int>", "the <p> tag", "R&D; Q&A", "1 << 3 == 8 >> 0"],
)
def test_what_only_looks_like_markup_stays(answer):
    assert spelling(f"Answer: {answer}", "text") == answer


def test_tags_in_code_are_the_answer():
    assert distinct("Answer: use `<b>x</b>` here", "Answer: use `<i>x</i>` here") == 2


def test_the_items_of_a_list_stay_together():
    assert distinct(*(f"Answer:<ul><li>9</li><li>{last}</li></ul>" for last in (2, 4))) == 2


def test_given_answers_and_gold_lose_their_markup_too():
    assert canonical("\x1b[32m<span>42</span>\x1b[0m", "auto").spelling == "42"
    assert matches_gold("x < 4", "<p>x &lt; 4</p>", "math")
