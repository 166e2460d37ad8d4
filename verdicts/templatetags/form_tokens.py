"""Takes the place of Django's `csrf_token` in every template, so that no form can lack a name of its own."""

import secrets

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from verdicts.web.once.sending import FORM_TOKEN

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    field = '{}<input type="hidden" name="{}" value="{}">'
    return format_html(field, CsrfTokenNode().render(context), FORM_TOKEN, secrets.token_hex(16))
