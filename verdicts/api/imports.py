"""Uploading a file of cases, and following its import."""

from typing import Any, BinaryIO, cast

from django.core.files import File
from django.http import FileResponse, Http404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.text import clean_text
from verdicts.api.base import ProjectView, address, found
from verdicts.api.errors import ProblemSerializer
from verdicts.api.parsers import form_file, is_form, upload_size
from verdicts.api.schema import BYTES, form_with_a_file, operation
from verdicts.formats.reading import ReadOptions, parse_read_options
from verdicts.models import Upload
from verdicts.models.uploads import UploadStatus
from verdicts.usecases.importing.file_policies import PolicyChoice, PolicyStatus
from verdicts.usecases.importing.files import check_kind
from verdicts.usecases.importing.uploads import (
    open_rejects,
    receive_upload,
    set_options,
    start_import,
    uploads_of,
)
from verdicts.usecases.people.access import Action, may

_BODY = form_with_a_file(prompts=BYTES) | {"application/octet-stream": BYTES}
_READING = [
    OpenApiParameter(name, description=field.description or "", many=name == "columns")
    for name, field in ReadOptions.model_fields.items()
    if name != "kind"
]


class ImportOptions(serializers.Serializer[None]):
    replace = serializers.BooleanField(default=False, help_text="Make each case exactly what the file has.")
    skip_bad = serializers.BooleanField(
        default=False, help_text="Import the good cases, even if some are bad."
    )
    policy = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="After an export: `file` (leads only) puts its policy in force, and `project` keeps the "
        "project's. By default, only a project with no cases and its first policy takes the file's.",
    )
    name = serializers.CharField(
        default="upload", max_length=MAX_NAME_LENGTH, help_text="What to call a raw body."
    )

    def validate_policy(self, choice: str) -> PolicyChoice | None:
        if choice and choice not in list(PolicyChoice):
            raise serializers.ValidationError("should be file or project")
        return PolicyChoice(choice) if choice else None


class RejectsOptions(serializers.Serializer[None]):
    xlsx = serializers.BooleanField(default=False, help_text="A table's bad cases as a workbook, not as CSV.")


class FilePolicySerializer(serializers.Serializer[dict[str, Any]]):
    version = serializers.IntegerField(help_text="Its number in the project that it was exported from.")
    status = serializers.CharField(
        help_text=f"One of {', '.join(PolicyStatus)}. If offered, send the file again with `policy=file`."
    )
    differences = serializers.ListField(child=serializers.CharField(), help_text="From the project's policy.")


class ImportReportSerializer(serializers.Serializer[dict[str, Any]]):
    format = serializers.CharField(help_text="What the file was read as, in words.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was assumed or passed over.")
    cautions = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="Those of the notes that can mean a wrong verdict.",
    )
    policy = FilePolicySerializer(allow_null=True, help_text="The policy that was in force at an export.")
    good = serializers.IntegerField()
    bad = serializers.IntegerField()
    cases = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="The good ones: added, updated, unchanged and replaced. If refused, what `skip_bad` would do.",
    )
    judgments = serializers.DictField(
        child=serializers.IntegerField(), help_text="Added, unchanged and replaced."
    )
    restored = serializers.IntegerField(help_text="Cases that came with their histories.")
    problems = ProblemSerializer(many=True, help_text="The first 100.")


class ImportSerializer(serializers.ModelSerializer[Upload]):
    url = serializers.SerializerMethodField(help_text="Poll it while the status is `queued` or `running`.")
    status = serializers.ChoiceField(
        UploadStatus.choices, help_text="`refused`: some cases are bad, and nothing was stored."
    )
    step = serializers.CharField(source="job.step", default="")
    progress = serializers.FloatField(source="job.progress", default=0, help_text="From 0 to 1.")
    failure = serializers.CharField(source="job.failure", default="", help_text="Why it failed.")
    report = serializers.SerializerMethodField()
    rejects = serializers.SerializerMethodField(help_text="The URL of the bad cases, as a file.")

    class Meta:
        model = Upload
        fields = [
            "url",
            "name",
            "size",
            "created_at",
            "status",
            "step",
            "progress",
            "failure",
            "report",
            "rejects",
        ]

    def get_url(self, upload: Upload) -> str:
        return address(self.context, "api-import", upload.pk)

    @extend_schema_field(ImportReportSerializer(allow_null=True))
    def get_report(self, upload: Upload) -> dict[str, Any] | None:
        return ImportReportSerializer(upload.job.outcome).data if upload.job and upload.job.outcome else None

    def get_rejects(self, upload: Upload) -> str | None:
        return f"{self.get_url(upload)}rejects/" if upload.rejects else None


class ImportsView(ProjectView):
    needs = {"POST": Action.INGEST}
    parser_classes = [MultiPartParser]

    @operation(
        "import_file", {202: ImportSerializer}, body=_BODY, query=[ImportOptions, *_READING], refusals=[413]
    )
    def post(self, request: Request, slug: str) -> Response:
        """Upload a file of cases, of at most 1 GiB, and import it in the background. Sending it again is safe."""
        options = self.parameters(ImportOptions, also=ReadOptions.model_fields)
        query = request.query_params
        columns = query.getlist("columns")
        reading = parse_read_options(query.dict() | ({"columns": columns} if len(columns) > 1 else {}))
        check_kind(self.project, reading.kind)
        if options["policy"] is PolicyChoice.FILE and not may(self.user, Action.MANAGE, self.project):
            raise PermissionDenied("Only a lead can put the file's policy in force.")
        if (reading.labels or reading.ordered) and not may(self.user, Action.MANAGE, self.project):
            raise PermissionDenied("Only a lead can put labels in the policy.")
        file, prompts = _files(request, options["name"])
        upload = receive_upload(project=self.project, by=self.user, file=file, prompts=prompts)
        set_options(upload=upload, options=reading, replace=options["replace"], policy=options["policy"])
        start_import(upload=upload, by=self.user, skip_bad=options["skip_bad"])
        shown = ImportSerializer(upload, context=self.context).data
        return Response(shown, 202, headers={"Location": shown["url"]})


class UploadView(ProjectView):
    needs = {"GET": Action.INGEST}

    def upload(self, pk: int) -> Upload:
        absent = "There is no such import of yours. Imports are forgotten after a week."
        return found(uploads_of(self.project, self.user).filter(pk=pk), absent)


class ImportView(UploadView):
    @operation("get_import", {200: ImportSerializer})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """How far an import is, and what it did. Only its uploader and leads see it."""
        return Response(ImportSerializer(self.upload(pk), context=self.context).data)


class RejectsView(UploadView):
    @operation("get_rejects", {(200, "*/*"): OpenApiTypes.BINARY}, query=[RejectsOptions])
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """The bad cases with their problems, as a file that can be mended and imported again."""
        upload = self.upload(pk)
        if not upload.rejects:
            raise Http404("This import has no bad cases.")
        options = self.checked(RejectsOptions, {"xlsx": request.query_params.get("xlsx", False)})
        file, name = open_rejects(upload, as_xlsx=options["xlsx"])
        return FileResponse(file, as_attachment=True, filename=name)


def _files(request: Request, name: str) -> tuple["File[Any]", "File[Any] | None"]:
    """The file and its prompts. A raw body is read only as it is written to disk."""
    size = upload_size(request)
    if not is_form(request):
        body = File(cast(BinaryIO, request.stream), name)
        body.size = size
        return body, None
    if request.POST and "file" in request.FILES:
        raise InvalidInput.at(clean_text(next(iter(request.POST))), "is not a file; options go in the query")
    return form_file(request), request.FILES.get("prompts")


# Under a project's URL.
routes = [
    path("imports/", ImportsView.as_view(), name="api-imports"),
    path("imports/<int:pk>/", ImportView.as_view(), name="api-import"),
    path("imports/<int:pk>/rejects/", RejectsView.as_view(), name="api-import-rejects"),
]
