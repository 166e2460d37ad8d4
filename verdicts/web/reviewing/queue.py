"""The queue's page, and moving on to the next case."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from verdicts.models import Case, Worklist
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.queue import bring_back_skipped, lease_next, peek_next, queue_state
from verdicts.usecases.review.urgent_cases import urgent_in
from verdicts.usecases.review.worklists import MOST_CASES, lease_next_in
from verdicts.usecases.work.capacity import capacity_of
from verdicts.web.access import Visit, in_project
from verdicts.web.once.middleware import repeatable
from verdicts.web.reviewing.panel import previous_decision
from verdicts.web.reviewing.serving import AFTER, IN_QUEUE, list_url, name_of, names_a_worklist, worklist_of

MOST_DIGITS = 18

_OBSTACLES = {
    "held_by_others": ("person", "held by others", "They come back if their reviewers leave them."),
    "for_a_lead": ("escalate", "for a lead", "They were escalated, or their reviewers disagree."),
    "for_a_second_reviewer": ("hidden", "awaiting another reviewer", "You gave the first review."),
    "appealed_against_you": ("back", "under appeal", "You decided them, so they wait for someone else."),
    "assigned_to_others": ("person", "assigned to others", "They are kept for those people."),
    "skipped": ("skip", "skipped by you", "They are offered to everyone else."),
    "left_to_a_sign_off": ("reviewed", "left to the sign-off", "It asks for as many of them as it needs."),
    "pending": ("clock", "still being aggregated", "The doubtful ones will join the queue."),
}


@repeatable
@require_http_methods(["GET", "HEAD", "POST"])
@in_project(Action.REVIEW)
def queue_page(visit: Visit) -> HttpResponse:
    project, user = visit.project, visit.user
    if visit.request.method == "POST":
        if "bring_back" in visit.request.POST:
            bring_back_skipped(project=project, user=user)
        after = visit.request.GET.get(AFTER, "")
        return next_case(visit, after=int(after) if after.isdecimal() and len(after) <= MOST_DIGITS else None)
    state = queue_state(project=project, user=user)
    counts = asdict(state)
    context = {
        "state": state,
        "urgent": urgent_in(project),
        "capacity": capacity_of(project),
        "elsewhere": [(name, counts[name], *words) for name, words in _OBSTACLES.items() if counts[name]],
        "assigned": project.cases.waiting().filter(assignee=user).count(),
        "previous": previous_decision(project, user),
    }
    return visit.render("reviewing/queue.html", context)


@require_safe
@never_cache
@in_project(Action.REVIEW)
def straight_to_a_case(visit: Visit) -> HttpResponse:
    """It reserves nothing, since a browser may fetch a link that nobody follows. The case's page takes the lease."""
    case = peek_next(project=visit.project, user=visit.user)
    return _open(visit, case) if case else redirect("queue", visit.project.slug)


def next_case(visit: Visit, *, after: int | None = None) -> HttpResponse:
    """Lease the next case and go to it, or else to the page that says why there is none."""
    if worklist := worklist_of(visit):
        return next_in_list(visit, worklist, after=after)
    if names_a_worklist(visit.request.GET):
        messages.warning(
            visit.request, "That list is no longer kept. Filter the cases, and review them again."
        )
        return redirect("case-list", visit.project.slug)
    case = lease_next(project=visit.project, user=visit.user)
    return _open(visit, case) if case else redirect("queue", visit.project.slug)


def next_in_list(visit: Visit, worklist: Worklist, *, after: int | None = None) -> HttpResponse:
    if case := lease_next_in(worklist, after=after):
        return _open(visit, case, worklist)
    if after is None:
        messages.warning(visit.request, "None of these cases is open to you now.")
    elif len(worklist.rows) == MOST_CASES:
        messages.success(visit.request, f"You have been through the first {MOST_CASES:,} cases of the list.")
    else:
        messages.success(visit.request, "You have reached the end of the list.")
    return redirect(list_url(visit, worklist))


def _open(visit: Visit, case: Case, worklist: Worklist | None = None) -> HttpResponse:
    return redirect(reverse("case", args=[visit.project.slug, case.pk], query={IN_QUEUE: name_of(worklist)}))
