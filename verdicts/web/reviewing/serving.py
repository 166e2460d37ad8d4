"""What served the case that is open: the queue, or a list that the reviewer works through."""

import re
from dataclasses import dataclass

from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from verdicts.models import Case, Worklist
from verdicts.usecases.review.worklists import place_in
from verdicts.web.access import Visit

# The query parameter of a case that was served: deciding it leads on to the next.
IN_QUEUE = "queue"
AFTER = "after"

_WORKLIST = re.compile(r"list([0-9]{1,18})")


@dataclass(frozen=True)
class ListProgress:
    place: int
    total: int
    list_url: str
    # Asks the queue's page for the case after this one.
    next_query: str


def name_of(worklist: Worklist | None) -> str:
    return f"list{worklist.pk}" if worklist else "1"


def serving_query(query: QueryDict) -> str:
    """For a link to another case, from which the same queue or list goes on."""
    return f"?{urlencode({IN_QUEUE: str(query[IN_QUEUE])})}" if IN_QUEUE in query else ""


def names_a_worklist(query: QueryDict) -> bool:
    return bool(_WORKLIST.fullmatch(query.get(IN_QUEUE, "")))


def worklist_of(visit: Visit) -> Worklist | None:
    if not (found := _WORKLIST.fullmatch(visit.request.GET.get(IN_QUEUE, ""))):
        return None
    return visit.user.worklists.filter(project=visit.project, pk=int(found[1])).first()


def list_url(visit: Visit, worklist: Worklist) -> str:
    return reverse("case-list", args=[visit.project.slug], query=worklist.query)


def progress_in_list(visit: Visit, case: Case) -> ListProgress | None:
    if (worklist := worklist_of(visit)) is None:
        return None
    onward = urlencode({IN_QUEUE: name_of(worklist), AFTER: str(case.pk)})
    return ListProgress(
        place_in(worklist, case.pk), len(worklist.rows), list_url(visit, worklist), f"?{onward}"
    )
