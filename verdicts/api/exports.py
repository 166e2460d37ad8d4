from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from verdicts.api.base import ProjectView
from verdicts.api.cases import FILTERS, filtered_cases
from verdicts.api.schema import operation
from verdicts.http import export_response
from verdicts.usecases.exporting import FORMATS
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.search import CaseFilter


class ExportView(ProjectView):
    needs = {"GET": Action.READ}

    @operation(
        "export_cases",
        {(200, each.content_type.partition(";")[0]): OpenApiTypes.BINARY for each in FORMATS.values()},
        query=[OpenApiParameter("extension", enum=list(FORMATS), location="path"), *FILTERS],
    )
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """Stream the cases that match the filters, with their results and reviews."""
        self.parameters(serializers.Serializer, also=CaseFilter.base_filters)
        return export_response(request, self.project, filtered_cases(self), extension, self.user)
