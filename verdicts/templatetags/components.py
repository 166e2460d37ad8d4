"""The markup that many pages repeat."""

import secrets
from collections.abc import Iterable
from typing import Any

from django import template
from django.forms import BoundField
from django.forms.utils import flatatt
from django.http import QueryDict
from django.template.defaulttags import CsrfTokenNode
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from verdicts.web.once.sending import FORM_TOKEN
from verdicts.web.presenters import markup

_NOTICE_ICONS = {"good": "supported", "warn": "warning", "bad": "warning"}

register = template.Library()

for _tag in (markup.icon, markup.key, markup.status, markup.verdict):
    register.simple_tag(_tag)
register.filter(markup.moment)
register.filter(markup.tone)


@register.simple_tag
def styles(*names: str) -> str:
    return format_html_join(
        "", '<link rel="stylesheet" href="{}">', ([static(f"css/{n}.css")] for n in names)
    )


@register.simple_tag
def scripts(*names: str) -> str:
    addresses = ([static(f"js/{name}.js")] for name in names)
    return format_html_join("", '<script type="module" src="{}"></script>', addresses)


@register.simple_tag
def card_title(title: str, note: str = "") -> str:
    beside = note and format_html('<span class="small muted">{}</span>', note)
    return format_html("<header><h2>{}</h2>{}</header>", title, beside)


@register.simple_tag
def column_heads(*names: str) -> str:
    return format_html_join("", '<th scope="col">{}</th>', zip(names))


@register.simple_block_tag
def notice(content: str, tone: str = "", icon: str = "", **attributes: str) -> str:
    attributes = {"class": f"notice {tone}".strip(), **attributes}
    symbol = markup.icon(icon or _NOTICE_ICONS[tone])
    return format_html("<p{}>{} <span>{}</span></p>", flatatt(attributes), symbol, content)


@register.simple_block_tag
def choice(content: str, control: object, label: str) -> str:
    """A box to tick, with what it means."""
    layout = '<label class="choice">{}<span><b>{}</b> <span class="muted">{}</span></span></label>'
    return format_html(layout, control, label, content)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Takes the place of Django's own in every template, so that no form can lack a name of its own."""
    field = '{}<input type="hidden" name="{}" value="{}">'
    return format_html(field, CsrfTokenNode().render(context), FORM_TOKEN, secrets.token_hex(16))


@register.simple_tag(takes_context=True)
def post_button(
    context: template.Context,
    label: str,
    route: str,
    *arguments: object,
    confirm: str = "",
    style: str = "",
    query: QueryDict | None = None,
) -> str:
    """A form that is only a button. `confirm` is asked before it is sent."""
    attributes = flatatt(
        {"action": reverse(route, args=arguments, query=query), "data-confirm": confirm or None}
    )
    layout = '<form method="post"{}>{}<button class="{}">{}</button></form>'
    return format_html(layout, attributes, csrf_token(context), f"button {style}".strip(), label)


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, label: str, route: str, icon: str = "", within: object = False
) -> str:
    """A link to one of the project's pages. `within` says that this page is one of those under it."""
    address = reverse(route, args=[context["project"].slug])
    current = "page" if context.request.path == address else "true" if within else None
    attributes = flatatt({"href": address, "aria-current": current})
    return format_html("<a{}>{} {}</a>", attributes, icon and markup.icon(icon), label)


@register.filter
def under(path: str, folders: str) -> bool:
    """Whether an address in a project lies in one of these folders."""
    return path.split("/")[3] in folders.split()


@register.inclusion_tag("components/bar.html")
def bar(share: float) -> dict[str, float]:
    return {"share": share}


@register.inclusion_tag("managing/parts/fold_summary.html")
def fold_summary(fold: object, title: str, about: str) -> dict[str, Any]:
    return {"fold": fold, "title": title, "about": about}


@register.inclusion_tag("components/fields.html")
def fields(group: Iterable[BoundField], style: str = "") -> dict[str, Any]:
    return {"group": group, "style": style}


@register.inclusion_tag("components/select.html", takes_context=True)
def select(
    context: template.RequestContext,
    name: str,
    label: str,
    choices: object,
    blank: str = "",
    chosen: str = "",
) -> dict[str, Any]:
    """A filter that applies itself. By default, what the address has under `name` is chosen."""
    chosen = chosen or context.request.GET.get(name, "")
    return {"name": name, "label": label, "choices": choices, "blank": blank, "chosen": chosen}
