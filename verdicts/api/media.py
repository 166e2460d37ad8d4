"""Uploading and reading a case's media."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from verdicts.api.base import ProjectView, address, found
from verdicts.api.parsers import form_file, is_form, upload_size
from verdicts.api.schema import BYTES, form_with_a_file, operation
from verdicts.formats.byte_ranges import send_file
from verdicts.models import Media
from verdicts.usecases.people.access import Action
from verdicts.usecases.store.media import add_media

_BODY = form_with_a_file(frame={"type": "string"}) | {"application/octet-stream": BYTES}


class MediaSerializer(serializers.ModelSerializer[Media]):
    frame = serializers.CharField(source="frame_key", help_text="A frame's key; empty for the video itself.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = Media
        fields = ["id", "frame", "name", "content_type", "size", "created_at", "url"]

    def get_url(self, media: Media) -> str:
        return address(self.context, "api-media-file", media.case_id, media.pk)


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

    @operation("list_media", {200: MediaSerializer(many=True)})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Every upload of a case, oldest first. The newest video, and each frame's newest image, are shown."""
        return Response(
            MediaSerializer(self.case(pk).media.order_by("pk"), many=True, context=self.context).data
        )

    @operation("upload_media", {201: MediaSerializer}, body=_BODY, query=[UploadOptions], refusals=[413])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Upload the video or a frame's image, of at most 1 GiB. Its type is read from its content."""
        case = self.case(pk)
        upload_size(request)
        fields = request.POST.dict() if is_form(request) else {}
        options = self.checked(UploadOptions, request.query_params.dict() | fields)
        with form_file(request) if is_form(request) else _body_file(request, options["name"]) as file:
            media = add_media(case=case, file=file, frame_key=options["frame"], by=self.user)
        return Response(MediaSerializer(media, context=self.context).data, 201)


class MediaFileView(ProjectView):
    needs = {"GET": Action.READ}

    @operation(
        "get_media",
        {
            (200, "*/*"): OpenApiTypes.BINARY,
            (206, "*/*"): OpenApiTypes.BINARY,
            304: OpenApiResponse(description="The copy named in If-None-Match is current."),
            416: OpenApiResponse(description="The range starts past the end of the file."),
        },
    )
    def get(self, request: Request, slug: str, pk: int, media_id: int) -> HttpResponseBase:
        """An uploaded file, or the part of it that a Range header asks for."""
        media = found(self.case(pk).media.filter(pk=media_id), "This case has no such upload.")
        return send_file(request, Path(media.file.path), content_type=media.content_type, name=media.name)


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
