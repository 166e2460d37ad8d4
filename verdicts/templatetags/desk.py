"""The filters and tags that put values into words. Every template has them without loading them."""

import json
from typing import Any

from django import template
from django.conf import settings
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html_join

from aggregation.answers.written import as_written
from aggregation.labels import Kind
from aggregation.result import Result
from verdicts.formats.fact_checks import is_web_address
from verdicts.models import Judgment, Project, Review
from verdicts.site.storage import is_disk_full
from verdicts.usecases.operating.health import stalled_queue
from verdicts.usecases.review.urgent_cases import MOST_COUNTED
from verdicts.web import wording
from verdicts.web.managing.first_request import curl_line
from verdicts.web.presenters import markup
from verdicts.web.presenters.claims import original_of
from verdicts.web.presenters.formulas import formulas_in
from verdicts.web.presenters.judgment_names import judgment_name
from verdicts.web.presenters.text import MAX_INLINE, fold
from verdicts.web.presenters.typesetting import typeset, typeset_answer, typeset_line
from verdicts.web.presenters.verdict import confidence_value, remark_on
from verdicts.web.presenters.videos import span_of

_HTMX = dict.fromkeys(("allowEval", "allowScriptTags", "includeIndicatorStyles", "historyEnabled"), False) | {
    "attributesToSettle": [],
    "timeout": 60_000,
}

register = template.Library()

register.simple_tag(lambda: json.dumps(_HTMX), name="htmx_config")
register.simple_tag(is_disk_full)
register.simple_tag(stalled_queue)
# At PUBLIC_URL, since the provider sends the browser back there, and its cookie must be there too.
register.simple_tag(lambda: settings.OIDC and settings.PUBLIC_URL + reverse("sso"), name="single_sign_on_url")
register.filter(is_web_address)
register.filter("words", wording.words)
register.filter("status_words", wording.status_words)
register.filter("percent", wording.percent)
register.filter("precise_percent", wording.precise_percent)
register.filter("counted", wording.counted)
register.filter(
    "capped", lambda count: f"{count:,}" if count < MOST_COUNTED else f"Over {MOST_COUNTED - 1:,}"
)
register.filter("clock", wording.clock)
register.filter("confidence", confidence_value)
register.filter("remark", remark_on)
register.filter("original", original_of)
register.filter("span", span_of)
register.filter("basis", lambda result: wording.BASES[result["confidence_basis"]])
register.filter("meaning", lambda flag: wording.FLAG_MEANINGS[flag])
register.filter("judgment_noun", wording.judgment_noun)
register.filter("noun", lambda kind: Kind(kind).spec.noun)


@register.filter
def length_class(text: str) -> str:
    """The longer a case's text, the smaller it is set."""
    lines = len(text) // 60 + text.count("\n")
    return "is-long" if lines > 5 else "is-medium" if lines > 1 else ""


@register.simple_tag(takes_context=True, name="judgment_name")
def name_judgment(context: RequestContext, judgment: Judgment, place: str = "") -> str:
    """`place` stands for the key where the page has a better name, such as a frame's time."""
    return judgment_name(context["project"].spec.noun, place or judgment.key, judgment.source)


@register.filter
def as_maths(words: str, project: Project) -> str:
    """An answer, or what its letter stands for, on a button. Only its formulas are typeset."""
    if not project.spec.has_answers:
        return words
    line = typeset_line(words, length=len(words)) if any(formulas_in(words)) else typeset_answer(words)
    return line or words


@register.filter
def written_in(verdict: str | None, result: Result | None) -> str | None:
    return as_written(result or None, verdict)


@register.filter
def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@register.filter
def is_filterable(value: object) -> bool:
    return isinstance(value, str | int) and 0 < len(str(value)) <= 40


@register.filter
def pairs(mapping: dict[str, Any] | None) -> list[tuple[str, Any]]:
    """In a template, `mapping.items` would find a sender's own key called "items" first."""
    return list((mapping or {}).items())


@register.simple_tag(takes_context=True)
def query_with(context: RequestContext, name: str, value: object, *dropped: str) -> str:
    """This page's query with one parameter changed. Django's `querystring` cannot take the name from a variable."""
    query = context.request.GET.copy()
    for each in (name, *dropped):
        query.pop(each, None)
    if value is not None:
        query[name] = str(value)
    return f"?{query.urlencode()}"


@register.simple_tag(takes_context=True)
def rest_of_the_query(context: RequestContext, *dropped: str) -> str:
    """Hidden fields, so that a filter's form keeps what else the address says, such as being in the queue."""
    kept = [
        (name, value)
        for name, values in context.request.GET.lists()
        if name not in dropped
        for value in values
    ]
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)


@register.simple_tag(takes_context=True)
def decision(context: RequestContext, review: Review) -> str:
    return markup.decision(
        review.verdict, review.typed, review.rating, context["result"], context["project"].kind
    )


@register.inclusion_tag("components/rich_text.html", takes_context=True)
def rich_text(
    context: RequestContext, text: str, name: object, length: int = 360, span: tuple[int, int] | None = None
) -> dict[str, Any]:
    """Like `long_text`, but typeset if there is anything to typeset, with the source one press away."""
    plain = long_text(context, text, name, span, length)
    if len(text) > MAX_INLINE or not (html := typeset(text, span)):
        return plain
    folded = plain["text"]
    line = folded.opened and typeset_line(text, span, length)
    return {"html": html, "line": line, "source": folded.opened or folded.preview, "name": name}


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


@register.simple_tag(takes_context=True)
def example_request(context: RequestContext) -> str:
    return curl_line(context.request, context["project"])
