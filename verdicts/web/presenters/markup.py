"""The small pieces that stand inside sentences. A template would end each with a line break, which shows as a space."""

from datetime import datetime
from functools import lru_cache

from django.templatetags.static import static
from django.utils.dateformat import format as format_date
from django.utils.html import format_html
from django.utils.timezone import localtime

from aggregation.answers.written import as_written
from aggregation.labels import Kind
from aggregation.result import Result
from aggregation.text import shorten
from verdicts.web.presenters.typesetting import typeset_answer
from verdicts.web.wording import status_words

_MAX_ANSWER = 500


@lru_cache(maxsize=256)
def icon(name: str) -> str:
    sprite = static("icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


def key(name: str) -> str:
    """A button's shortcut. Screen readers have it from `aria-keyshortcuts`."""
    return format_html('<kbd aria-hidden="true">{}</kbd>', name)


def moment(at: datetime | None) -> str:
    if not at:
        return ""
    at = localtime(at)
    return format_html('<time datetime="{}">{} UTC</time>', at.isoformat(), format_date(at, "j M Y, H:i"))


@lru_cache(maxsize=16)
def status(name: str) -> str:
    return format_html('<span class="status status-{}">{}{}</span>', name, icon(name), status_words(name))


def tone(verdict: str | None, kind: str) -> str:
    """The name of a verdict's colour and icon. Any answer to a question has the same, whatever it spells."""
    if not verdict:
        return "none"
    return verdict.lower() if Kind(kind).spec.labels else "answer"


def verdict(name: str | None, kind: str) -> str:
    spec = Kind(kind).spec
    if not name:
        return _badge("none", "No answer" if spec.has_answers else "No verdict")
    if spec.has_answers and len(name) <= _MAX_ANSWER and (maths := typeset_answer(name)):
        return _badge("answer", format_html('<span title="{}">{}</span>', name, maths))
    return _badge(tone(name, kind), shorten(spec.labels.spoken(name), _MAX_ANSWER))


def decision(
    name: str | None, typed: str | None, rating: str | None, result: Result | None, kind: str
) -> str:
    """What a reviewer chose."""
    badge = verdict(as_written(result, typed or name), kind) if name else _badge("none", "No right answer")
    return format_html('<b class="rating"><bdi>{}</bdi></b> {}', rating, badge) if rating else badge


def _badge(tone: str, text: str) -> str:
    return format_html('<span class="verdict tone-{}">{}<bdi>{}</bdi></span>', tone, icon(tone), text)
