from django.shortcuts import get_object_or_404

from verdicts.models import Case
from verdicts.web.access import Visit


def case_of(visit: Visit, pk: int) -> Case:
    return get_object_or_404(visit.project.cases.defer("search_text"), pk=pk)
