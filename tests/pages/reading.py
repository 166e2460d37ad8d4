"""Reading a response as a person would."""

import html
import re

from django.urls import reverse
from django.utils.html import strip_tags


def text_of(response):
    return " ".join(html.unescape(strip_tags(response.text.replace("><", "> <"))).split())


def case_url(case, name="case"):
    return reverse(name, args=[case.project.slug, case.pk])


def listed(response):
    return [case.external_id for case in response.context["page"].items]


def links_of(response):
    return [html.unescape(address) for address in re.findall(r'<a [^>]*href="([^"]*)"', response.text)]
