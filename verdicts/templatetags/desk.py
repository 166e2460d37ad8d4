"""The components and filters that the pages are built from."""

import json
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.template import RequestContext
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from aggregation.answers.written import as_written
from aggregation.labels import Kind
from aggregation.result import Result
from aggregation.text import shorten
from verdicts.models import Case
from verdicts.site.storage import is_disk_full
from verdicts.usecases.operating.health import stalled_queue
from verdicts.web import wording
from verdicts.web.presenters.text import fold
from verdicts.web.presenters.verdict import confidence_value

_MAX_ANSWER = 500

register = template.Library()

register.simple_tag(is_disk_full)
register.simple_tag(stalled_queue)
# At PUBLIC_URL, since the provider sends the browser back there, and its cookie must be there too.
register.simple_tag(lambda: settings.OIDC and settings.PUBLIC_URL + reverse("sso"), name="single_sign_on_url")
register.filter("words", wording.words)
register.filter("percent", wording.percent)
register.filter("precise_percent", wording.precise_percent)
register.filter("counted", wording.counted)
register.filter("clock", wording.clock)
register.filter("confidence", confidence_value)
register.filter("basis", lambda result: wording.BASES[result["confidence_basis"]])
register.filter("meaning", lambda flag: wording.FLAG_MEANINGS[flag])
register.filter("noun", lambda kind: Kind(kind).spec.noun)


@register.filter
def tone(verdict: str | None, kind: str) -> str:
    """The name of a verdict's colour and icon. Any answer to a question has the same, whatever it spells."""
    if not verdict:
        return "none"
    return "answer" if Kind(kind).spec.has_answers else verdict.lower()


@register.filter
def written_in(verdict: str | None, result: Result | None) -> str | None:
    return as_written(result or None, verdict)


@register.filter
def chips(case: Case) -> list[str]:
    """A result's flags would tell an auditor what the machine thinks."""
    return list(dict.fromkeys(case.holds + (() if case.is_blind else case.flags + case.review_reasons)))


@register.filter
def is_web_address(address: str) -> bool:
    """Only these become links: any other scheme could run code or open a local file."""
    try:
        return address.lower().startswith(("http://", "https://")) and bool(urlsplit(address).hostname)
    except ValueError:
        return False


@register.filter
def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would find a sender's own key called "items" first."""
    return list(mapping.items())


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag(takes_context=True)
def query_with(context: RequestContext, name: str, value: object, *dropped: str) -> str:
    """This page's query with one parameter changed. Django's `querystring` cannot take the name from a variable."""
    query = context.request.GET.copy()
    for each in (name, *dropped):
        query.pop(each, None)
    if value is not None:
        query[name] = str(value)
    return f"?{query.urlencode()}"


@register.inclusion_tag("components/verdict.html")
def verdict(verdict: str | None, kind: str) -> dict[str, str]:
    if not verdict:
        return {"tone": "none", "words": "No answer" if Kind(kind).spec.has_answers else "No verdict"}
    return {
        "tone": tone(verdict, kind),
        "words": shorten(verdict, _MAX_ANSWER)
        if Kind(kind).spec.has_answers
        else wording.verdict_words(verdict),
    }


@register.inclusion_tag("components/long_text.html", takes_context=True)
def long_text(
    context: RequestContext, text: str, name: object, span: tuple[int, int] | None = None, length: int = 360
) -> dict[str, Any]:
    """`name` tells the text from the others on its page, so that a link can ask for the whole of it."""
    is_whole = context.request.GET.get("whole") == str(name)
    return {
        "text": fold(text, span, length, whole=is_whole),
        "name": name,
        "is_whole": is_whole,
        "whole_url": query_with(context, "whole", name),
    }
