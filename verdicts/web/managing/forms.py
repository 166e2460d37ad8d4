"""What the forms of these pages share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.boundfield import BoundWidget
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from aggregation.errors import InvalidInput, Problem
from aggregation.limits import MAX_NAME_LENGTH
from verdicts.usecases.people.access import Action
from verdicts.web.access import View, Visit, in_project

form_page = require_http_methods(["GET", "HEAD", "POST"])


class NameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


class Rows:
    """Small forms that a person adds and removes. Unlike a formset's, their numbers can have gaps."""

    def __init__(
        self,
        row: type[forms.Form],
        prefix: str,
        data: QueryDict | None,
        initial: Iterable[dict[str, Any]],
        *,
        limit: int,
        **options: Any,
    ) -> None:
        def make(number: object, **content: Any) -> forms.Form:
            optional: dict[str, Any] = {"empty_permitted": True, "use_required_attribute": False}
            return row(prefix=f"{prefix}-{number}", **optional, **options, **content)

        # The page stops at `limit`, which keeps a form under the number of fields that Django accepts.
        self.limit = limit
        self.blank = make("__number__")
        if data is None:
            self.forms = [make(number, initial=each) for number, each in enumerate(initial)]
        else:
            found = (re.match(rf"{prefix}-([0-9]{{1,6}})-", name) for name in data)
            self.forms = [make(number, data=data) for number in dict.fromkeys(m[1] for m in found if m)]

    @property
    def filled(self) -> list[forms.Form]:
        return [form for form in self.forms if form.has_changed()]

    def is_valid(self) -> bool:
        return all(form.is_valid() for form in self.forms)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def explained(field: forms.BoundField, meanings: Mapping[str, str]) -> list[tuple[BoundWidget, str]]:
    """Each radio button or checkbox of the field, with what choosing it means."""
    return [(option, meanings.get(option.data["value"], "")) for option in field]


def sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}{'' if message.endswith(('.', '?')) else '.'}"


@contextmanager
def refusals_on(
    form: forms.Form, parts: Mapping[str, tuple[forms.Form, str | None]] | None = None
) -> Iterator[None]:
    """Turn a use case's refusal into errors beside its fields. `parts` places the paths that are not `form`'s."""
    try:
        yield
    except InvalidInput as error:
        for problem in error.problems:
            _place(problem, form, parts or {})


def _place(problem: Problem, form: forms.Form, parts: Mapping[str, tuple[forms.Form, str | None]]) -> None:
    if problem.path in parts:
        part, name = parts[problem.path]
        part.add_error(name, sentence(problem.message))
    elif problem.path in form.fields:
        form.add_error(problem.path, sentence(problem.message))
    else:
        form.add_error(None, sentence(f"{problem.path}: {problem.message}".removeprefix(": ")))


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """For a button that has no form to show a refusal in."""
    try:
        yield
    except InvalidInput as error:
        messages.error(request, " ".join(sentence(problem.message) for problem in error.problems))
    else:
        if success:
            messages.success(request, success)


def button(action: Action, back: str, *kept: str) -> Callable[[Callable[..., str]], View]:
    """Makes a view of a function that acts and says what it did. It leads `back`, with the `kept` arguments."""

    def decorate(act: Callable[..., str]) -> View:
        @wraps(act)
        def view(visit: Visit, **arguments: object) -> HttpResponse:
            with reporting(visit.request):
                messages.success(visit.request, act(visit, **arguments))
            path = [visit.project.slug, *(arguments[name] for name in kept)]
            return redirect(reverse(back, args=path, query=visit.request.GET))

        return require_POST(in_project(action)(view))

    return decorate
