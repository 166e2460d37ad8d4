"""Uploading and reading a case's media."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import Http404, HttpResponseBase
from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH
from verdicts.api.base import ProjectView
from verdicts.api.parsers import TooLarge
from verdicts.api.schema import IN_A_PROJECT, errors
from verdicts.formats.byte_ranges import send_file
from verdicts.models import Media
from verdicts.usecases.people.access import Action
from verdicts.usecases.store.media import TOO_LARGE, add_media

# Room for the boundaries and fields around a multipart body's file.
_FORM_BYTES = 2**16
_BYTES = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _BYTES, "frame": {"type": "string"}}, "required": ["file"]}


class MediaSerializer(serializers.ModelSerializer[Media]):
    frame = serializers.CharField(source="frame_key", help_text="A frame's key; empty for the video itself.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = Media
        fields = ["id", "frame", "name", "content_type", "size", "created_at", "url"]

    def get_url(self, media: Media) -> str:
        address = reverse("api-media-file", args=[self.context["project"].slug, media.case_id, media.pk])
        return f"{self.context['origin']}{address}"


class UploadOptions(serializers.Serializer[None]):
    frame = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_NAME_LENGTH,
        help_text="The key of the frame that an image shows. Leave it out for the video.",
    )
    name = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_NAME_LENGTH, help_text="What to call a raw body."
    )


class MediaView(ProjectView):
    needs = {"GET": Action.READ, "POST": Action.INGEST}
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="list_media", responses={200: MediaSerializer(many=True), **errors(*IN_A_PROJECT)}
    )
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Every upload of a case, oldest first. The newest video, and each frame's newest image, are shown."""
        return Response(
            MediaSerializer(self.case(pk).media.order_by("pk"), many=True, context=self.context).data
        )

    @extend_schema(
        operation_id="upload_media",
        parameters=[UploadOptions],
        request={"multipart/form-data": _FORM, "application/octet-stream": _BYTES},
        responses={201: MediaSerializer, **errors(400, 413, *IN_A_PROJECT)},
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Upload the video or a frame's image, of at most 1 GiB. Its type is read from its content."""
        case, is_form = self.case(pk), request.content_type.lower().startswith("multipart/")
        if request.stream is None:
            raise InvalidInput.at("file", "is required: send it as the body, with a Content-Length")
        if int(request.META["CONTENT_LENGTH"]) > MAX_FILE_BYTES + _FORM_BYTES * is_form:
            raise TooLarge(f"The file {TOO_LARGE}.")
        fields = request.POST.dict() if is_form else {}
        options = self.checked(UploadOptions, request.query_params.dict() | fields)
        with _form_file(request) if is_form else _body_file(request, options["name"]) as file:
            media = add_media(case=case, file=file, frame_key=options["frame"], by=self.user)
        return Response(MediaSerializer(media, context=self.context).data, 201)


class MediaFileView(ProjectView):
    needs = {"GET": Action.READ}

    @extend_schema(
        operation_id="get_media",
        responses={
            (200, "*/*"): OpenApiTypes.BINARY,
            (206, "*/*"): OpenApiTypes.BINARY,
            304: OpenApiResponse(description="The copy named in If-None-Match is current."),
            416: OpenApiResponse(description="The range starts past the end of the file."),
            **errors(*IN_A_PROJECT),
        },
    )
    def get(self, request: Request, slug: str, pk: int, media_id: int) -> HttpResponseBase:
        """An uploaded file, or the part of it that a Range header asks for."""
        if (media := self.case(pk).media.filter(pk=media_id).first()) is None:
            raise Http404("This case has no such upload.")
        return send_file(request, Path(media.file.path), content_type=media.content_type, name=media.name)


def _form_file(request: Request) -> "UploadedFile[Any]":
    if "file" not in request.FILES:
        raise InvalidInput.at("file", "is required: send the file in a part of this name")
    return cast("UploadedFile[Any]", request.FILES["file"])


@contextmanager
def _body_file(request: Request, name: str) -> Iterator["UploadedFile[Any]"]:
    with TemporaryUploadedFile("upload", "", 0, None) as file:
        shutil.copyfileobj(cast(BinaryIO, request.stream), file)
        file.size, file.name = file.tell(), name or "upload"
        if file.size < int(request.META["CONTENT_LENGTH"]):
            raise InvalidInput.at("file", "is shorter than its Content-Length: the upload was cut off")
        yield file


# Under a case's URL.
routes = [
    path("media/", MediaView.as_view(), name="api-media"),
    path("media/<int:media_id>/", MediaFileView.as_view(), name="api-media-file"),
]
