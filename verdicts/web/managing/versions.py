"""A policy's versions, and aggregating the stored cases under the newest."""

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.policy_editing import progress_of
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button
from verdicts.web.paging import page_of
from verdicts.web.presenters.policy import describe_changes
from verdicts.web.wording import counted

_PAGE_SIZE = 20


@require_safe
@in_project(Action.MANAGE)
def versions(visit: Visit) -> HttpResponse:
    policies = visit.project.own_policies.select_related("created_by").order_by("-version")
    page = page_of(visit.request.GET, "page", policies, _PAGE_SIZE)
    earlier = [*page.items[1:], policies.filter(version__lt=page.items[-1].version).first()]
    listed = [
        (policy, describe_changes(before.rules, policy.rules) if before else [])
        for policy, before in zip(page.items, earlier, strict=True)
    ]
    context = {"page": page, "versions": listed, "progress": progress_of(visit.project)}
    return visit.render("managing/versions.html", context)


@button(Action.MANAGE, "policy-versions")
def run_again(visit: Visit) -> str:
    count = aggregate_again(project=visit.project)
    return f"{counted(count, 'case')} sent to be aggregated again."
