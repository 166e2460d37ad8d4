"""A project's judge and its library."""

from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.errors import InvalidInput
from verdicts.api.base import ProjectView, address, found
from verdicts.api.parsers import is_form
from verdicts.api.schema import form_with_a_file, operation
from verdicts.judges.settings import JudgeSettings
from verdicts.models import Document, DocumentStatus
from verdicts.usecases.judging.choosing import judge_settings, set_judge
from verdicts.usecases.judging.library import add_document, remove_document
from verdicts.usecases.people.access import Action


class DocumentSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="digest", help_text="The SHA-256 of its content.")
    url = serializers.SerializerMethodField()
    name = serializers.CharField()
    size = serializers.IntegerField()
    status = serializers.ChoiceField(DocumentStatus.choices)
    failure = serializers.CharField(help_text="Why it could not be read, if it could not.")
    passages = serializers.IntegerField(source="passage_count")
    created_at = serializers.DateTimeField()

    def get_url(self, document: Document) -> str:
        return address(self.context, "api-document", document.digest)


class JudgeView(ProjectView):
    needs = {"GET": Action.READ, "PUT": Action.MANAGE}

    @operation("get_judge", {200: JudgeSettings})
    def get(self, request: Request, slug: str) -> Response:
        """The built-in judge that fills in this project's missing judgments."""
        return Response(judge_settings(self.project).model_dump())

    @operation("set_judge", {200: JudgeSettings}, body=JudgeSettings)
    def put(self, request: Request, slug: str) -> Response:
        """Choose among the judges that the operator has set up. Fields left out go back to their defaults."""
        return Response(set_judge(project=self.project, settings=self.body).model_dump())


class DocumentsView(ProjectView):
    needs = {"GET": Action.READ, "POST": Action.REVIEW}
    parser_classes = [MultiPartParser]

    @operation("list_documents", {200: DocumentSerializer(many=True)})
    def get(self, request: Request, slug: str) -> Response:
        """The library, oldest first."""
        documents = self.project.documents.select_related("job").order_by("pk")
        return Response(DocumentSerializer(documents, many=True, context=self.context).data)

    @operation("add_document", {202: DocumentSerializer}, body=form_with_a_file(), refusals=[415])
    def post(self, request: Request, slug: str) -> Response:
        """Add text, Markdown, HTML or a PDF of at most 50 MiB. It is split and embedded in the background."""
        if len(files := request.FILES.getlist("file") if is_form(request) else []) != 1:
            raise InvalidInput.at("file", "is required: send one document, as in curl -F file=@report.pdf")
        document = add_document(project=self.project, file=files[0], name=files[0].name or "", by=self.user)
        return Response(DocumentSerializer(document, context=self.context).data, 202)


class DocumentView(ProjectView):
    needs = {"GET": Action.READ, "DELETE": Action.MANAGE}

    @operation("get_document", {200: DocumentSerializer})
    def get(self, request: Request, slug: str, digest: str) -> Response:
        """One document, and whether it is indexed."""
        return Response(DocumentSerializer(self._document(digest), context=self.context).data)

    @operation("delete_document", {204: None})
    def delete(self, request: Request, slug: str, digest: str) -> Response:
        """Take it out of the library. Cases keep the passages that they cited."""
        remove_document(document=self._document(digest))
        return Response(status=204)

    def _document(self, digest: str) -> Document:
        return found(self.project.documents.filter(digest=digest), "The library has no such document.")


routes = [
    path("judge/", JudgeView.as_view(), name="api-judge"),
    path("documents/", DocumentsView.as_view(), name="api-documents"),
    path("documents/<slug:digest>/", DocumentView.as_view(), name="api-document"),
]
