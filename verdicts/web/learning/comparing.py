"""The Compare page."""

from collections import Counter
from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_safe

from aggregation.errors import InvalidInput
from aggregation.learning.comparison import RunComparison
from aggregation.reports.comparison import OUTCOMES, finding_in_words, flips_in_words
from aggregation.reports.tables import as_range, as_share
from aggregation.text import clean_text
from aggregation.wording import quoted
from verdicts.models import Project
from verdicts.usecases.learning.comparing import comparable_to, compare_projects
from verdicts.usecases.people.access import Action, open_project
from verdicts.web.access import Visit, in_project
from verdicts.web.paging import page_of

_FLIPS_A_PAGE = 50


@require_safe
@in_project(Action.READ)
def compare(visit: Visit) -> HttpResponse:
    project, query = visit.project, visit.request.GET
    context: dict[str, Any] = {
        "others": [(each.slug, each.name) for each in comparable_to(project, visit.user)]
    }
    if slug := clean_text(query.get("other", "")):
        other, _ = open_project(slug=slug, user=visit.user, action=Action.READ)
        try:
            context |= _present(compare_projects(project, other, viewer=visit.user), project, other, query)
        except InvalidInput as error:
            context["problem"] = f"{quoted(other.name)} {error.problems[0].message}."
    status = HTTPStatus.BAD_REQUEST if "problem" in context else HTTPStatus.OK
    return visit.render("learning/compare.html", context, status)


def _present(found: RunComparison, a: Project, b: Project, query: QueryDict) -> dict[str, Any]:
    counts, wanted = Counter(each["outcome"] for each in found["flipped"]), query.get("outcome")
    page = page_of(
        query,
        "page",
        [each for each in found["flipped"] if wanted in (None, "", each["outcome"])],
        _FLIPS_A_PAGE,
    )
    spoken = a.spec.labels.spoken
    return {
        "found": found,
        "other": b,
        "finding": finding_in_words(found, quoted(a.name), quoted(b.name)),
        "flips": flips_in_words(found, quoted(b.name)),
        "runs": [
            (project, as_share(run["accuracy"]), as_range(run["interval"]), run)
            for project, run in ((a, found["a"]), (b, found["b"]))
        ],
        "outcomes": [(outcome, f"{OUTCOMES[outcome]} ({count:,})") for outcome, count in counts.items()],
        "page": page,
        "rows": [
            (
                each["id"],
                *(name and spoken(name) for name in (each["a"], each["b"], each["gold"])),
                OUTCOMES[each["outcome"]],
            )
            for each in page.items
        ],
    }
