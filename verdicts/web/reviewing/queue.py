"""The queue's page, and moving on to the next case."""

from dataclasses import asdict

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from verdicts.usecases.people.access import Action
from verdicts.usecases.review.queue import bring_back_skipped, lease_next, queue_state
from verdicts.usecases.work.capacity import capacity_of
from verdicts.web.access import Visit, in_project
from verdicts.web.once.middleware import repeatable
from verdicts.web.reviewing.panel import IN_QUEUE, previous_decision

_OBSTACLES = {
    "held_by_others": ("person", "held by others", "They come back if their reviewers leave them."),
    "for_a_lead": ("escalate", "for a lead", "They were escalated, or their reviewers disagree."),
    "for_a_second_reviewer": ("hidden", "awaiting another reviewer", "You gave the first review."),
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
        return next_case(visit)
    state = queue_state(project=project, user=user)
    counts = asdict(state)
    context = {
        "state": state,
        "capacity": capacity_of(project),
        "elsewhere": [(name, counts[name], *words) for name, words in _OBSTACLES.items() if counts[name]],
        "assigned": project.cases.waiting().filter(assignee=user).count(),
        "previous": previous_decision(project, user),
    }
    return visit.render("reviewing/queue.html", context)


def next_case(visit: Visit) -> HttpResponse:
    """Lease the next case and go to it, or else to the queue's page, which says why there is none."""
    case = lease_next(project=visit.project, user=visit.user)
    if case is None:
        return redirect("queue", visit.project.slug)
    return redirect(reverse("case", args=[visit.project.slug, case.pk], query={IN_QUEUE: 1}))
