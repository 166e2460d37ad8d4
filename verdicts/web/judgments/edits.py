"""The forms among a case's judgments. Each leads back to the case, or shows why it was refused."""

from http import HTTPStatus
from typing import ClassVar

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from aggregation.errors import InvalidInput
from verdicts.models import Case, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action
from verdicts.usecases.review import edits
from verdicts.usecases.store.media import add_media
from verdicts.web.access import Visit, in_project, person


def _hidden(*, required: bool = True) -> forms.CharField:
    return forms.CharField(widget=forms.HiddenInput, strip=False, required=required)


class EditForm(forms.Form):
    title: ClassVar[str]
    done: ClassVar[str]

    def apply(self, case: Case, by: User) -> None:
        raise NotImplementedError


class LeaveOutForm(EditForm):
    title, done = "Leave out", "Left out. The case is counted again without it."
    key = _hidden()
    reason = forms.CharField(
        label="Why should it not count?",
        max_length=edits.MAX_REASON_LENGTH,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        error_messages={"required": "Say why it should not count."},
    )

    def apply(self, case: Case, by: User) -> None:
        edits.leave_out(case=case, by=by, **self.cleaned_data)


class CountAgainForm(EditForm):
    title, done = "Count again", "It counts again."
    key = _hidden()

    def apply(self, case: Case, by: User) -> None:
        edits.count_again(case=case, by=by, **self.cleaned_data)


class MergeForm(EditForm):
    """An answer can run to many pages, so each is named by the key of one of its candidates."""

    title, done = "Merge answers", "Merged. The two answers now count as one."
    answer = _hidden()
    into = _hidden()

    def apply(self, case: Case, by: User) -> None:
        result = case.latest_result.data if case.latest_result else None
        shares = result["breakdown"] if result else []
        answers = {key: share["label"] for share in shares for key in share.get("keys", ())}
        answer, into = (answers.get(self.cleaned_data[name]) for name in ("answer", "into"))
        if answer is None or into is None:
            raise Conflict.at("", "the case's answers have changed; go back to it and choose again")
        edits.merge_answers(case=case, answer=answer, into=into, by=by)


class SeparateForm(EditForm):
    title, done = "Separate answers", "Separated. Each answer counts on its own."
    answer = _hidden()

    def apply(self, case: Case, by: User) -> None:
        # Browsers rewrite the line breaks in what they send.
        sent = self.cleaned_data["answer"]
        merged = (each for each in case.edits.get("merged", ()) if each.splitlines() == sent.splitlines())
        edits.separate_answer(case=case, answer=next(merged, sent), by=by)


class UploadForm(EditForm):
    title, done = "Upload", "Uploaded."
    frame = _hidden(required=False)
    file = forms.FileField(label="File", error_messages={"required": "Choose a file."})

    def apply(self, case: Case, by: User) -> None:
        add_media(case=case, file=self.cleaned_data["file"], frame_key=self.cleaned_data["frame"], by=by)


@require_http_methods(["GET", "POST"])
@in_project(Action.REVIEW)
def submit(visit: Visit, pk: int, shape: type[EditForm]) -> HttpResponse:
    return _handle(visit, visit.case(pk), shape)


@require_http_methods(["GET", "POST"])
@in_project(Action.INGEST)
def upload(visit: Visit, pk: int) -> HttpResponse:
    return _handle(visit, visit.case(pk), UploadForm)


def _handle(visit: Visit, case: Case, shape: type[EditForm]) -> HttpResponse:
    request = visit.request
    back = reverse("case", args=[visit.project.slug, case.pk], query=request.GET)
    # Signing in again after a POST leads here with a GET.
    if request.method == "GET":
        return redirect(back)
    form, status = shape(request.POST, request.FILES), HTTPStatus.BAD_REQUEST
    if form.is_valid():
        try:
            form.apply(case, person(request))
        except InvalidInput as error:
            _explain(form, error)
            status = HTTPStatus.CONFLICT if isinstance(error, Conflict) else status
        else:
            messages.success(request, form.done)
            return redirect(_at_the_frame(visit, case, form) or back)
    context = {"case": case, "form": form, "back": back}
    return visit.render("cases/refused_edit.html", context, status=status)


def _at_the_frame(visit: Visit, case: Case, form: EditForm) -> str:
    """A video's page opens again at the frame that was changed."""
    key = form.cleaned_data.get("key") or form.cleaned_data.get("frame")
    if not (key and visit.project.desk_kind.has_media):
        return ""
    query = visit.request.GET.copy()
    query["frame"] = key
    return reverse("case", args=[visit.project.slug, case.pk], query=query, fragment="timeline")


def _explain(form: EditForm, error: InvalidInput) -> None:
    for problem in error.problems:
        opens_with_verb = problem.message.startswith(("is ", "should "))
        form.add_error(None, f"{'It ' if opens_with_verb else ''}{problem.message}.")
