"""Tags for the pages that run a desk."""

from django import template
from django.template import RequestContext

from verdicts.web.managing.first_request import curl_line

register = template.Library()


@register.simple_tag(takes_context=True)
def example_request(context: RequestContext) -> str:
    return curl_line(context.request, context["project"])
