"""A project's judge and its library."""

from typing import Any

from django.http import Http404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.errors import InvalidInput
from verdicts.api.base import ProjectView
from verdicts.api.schema import IN_A_PROJECT, WITH_A_BODY, errors
from verdicts.judges.settings import JudgeSettings
from verdicts.models import Document, DocumentStatus
from verdicts.usecases.judging.choosing import judge_settings, set_judge
from verdicts.usecases.judging.library import add_document, remove_document
from verdicts.usecases.people.access import Action

_FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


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
        address = reverse("api-document", args=[self.context["project"].slug, document.digest])
        return f"{self.context['origin']}{address}"


class JudgeView(ProjectView):
    needs = {"GET": Action.READ, "PUT": Action.MANAGE}

    @extend_schema(operation_id="get_judge", responses={200: JudgeSettings, **errors(*IN_A_PROJECT)})
    def get(self, request: Request, slug: str) -> Response:
        """The built-in judge that fills in this project's missing judgments."""
        return Response(judge_settings(self.project).model_dump())

    @extend_schema(
        operation_id="set_judge",
        request=JudgeSettings,
        responses={200: JudgeSettings, **errors(*WITH_A_BODY, *IN_A_PROJECT)},
    )
    def put(self, request: Request, slug: str) -> Response:
        """Choose among the judges that the operator has set up. Fields left out go back to their defaults."""
        return Response(set_judge(project=self.project, settings=self.body).model_dump())


class DocumentsView(ProjectView):
    needs = {"GET": Action.READ, "POST": Action.REVIEW}
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="list_documents", responses={200: DocumentSerializer(many=True), **errors(*IN_A_PROJECT)}
    )
    def get(self, request: Request, slug: str) -> Response:
        """The library, oldest first."""
        documents = self.project.documents.select_related("job").order_by("pk")
        return Response(DocumentSerializer(documents, many=True, context=self.context).data)

    @extend_schema(
        operation_id="add_document",
        request={"multipart/form-data": _FORM},
        responses={202: DocumentSerializer, **errors(400, 415, *IN_A_PROJECT)},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Add text, Markdown, HTML or a PDF of at most 50 MiB. It is split and embedded in the background."""
        is_form = request.content_type.lower().startswith("multipart/")
        if len(files := request.FILES.getlist("file") if is_form else []) != 1:
            raise InvalidInput.at("file", "is required: send one document, as in curl -F file=@report.pdf")
        document = add_document(project=self.project, file=files[0], name=files[0].name or "", by=self.user)
        return Response(DocumentSerializer(document, context=self.context).data, 202)


class DocumentView(ProjectView):
    needs = {"GET": Action.READ, "DELETE": Action.MANAGE}

    @extend_schema(operation_id="get_document", responses={200: DocumentSerializer, **errors(*IN_A_PROJECT)})
    def get(self, request: Request, slug: str, digest: str) -> Response:
        """One document, and whether it is indexed."""
        return Response(DocumentSerializer(self._document(digest), context=self.context).data)

    @extend_schema(operation_id="delete_document", responses={204: None, **errors(*IN_A_PROJECT)})
    def delete(self, request: Request, slug: str, digest: str) -> Response:
        """Take it out of the library. Cases keep the passages that they cited."""
        remove_document(document=self._document(digest))
        return Response(status=204)

    def _document(self, digest: str) -> Document:
        if document := self.project.documents.filter(digest=digest).first():
            return document
        raise Http404("The library has no such document.")


routes = [
    path("judge/", JudgeView.as_view(), name="api-judge"),
    path("documents/", DocumentsView.as_view(), name="api-documents"),
    path("documents/<slug:digest>/", DocumentView.as_view(), name="api-document"),
]
