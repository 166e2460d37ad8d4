import re

import pytest
from django.utils.html import strip_tags

from verdicts.web.presenters.typesetting import typeset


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
