"""What the forms of these pages share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.http import HttpRequest, QueryDict
from django.views.decorators.http import require_http_methods

from aggregation.errors import InvalidInput

form_page = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}{'' if message.endswith(('.', '?')) else '.'}"


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Turn a use case's refusal into errors beside the fields that it names."""
    try:
        yield
    except InvalidInput as error:
        for problem in error.problems:
            form.add_error(problem.path if problem.path in form.fields else None, sentence(problem.message))
