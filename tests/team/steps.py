"""Steps that the tests of a team's day share."""

from django.test import Client

from tests.builders import make_project
from tests.importing.files import exported, lines, run_import
from tests.learning.desk import work
from verdicts.models import Membership
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.queue import lease_next


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def rule(case, by, verdict="REFUTED", note="So it is."):
    return review_case(case=case, by=by, verdict=verdict, note=note)


def served(project, user):
    """The ids in the order in which the queue serves them, deciding each."""
    ids = []
    while case := lease_next(project=project, user=user):
        ids.append(rule(case, user).external_id)
    return ids


def copy_of(project):
    """Exported, and imported into a project with the same members."""
    copy = make_project("copy", project.kind)
    for each in project.memberships.all():
        Membership.objects.create(project=copy, user=each.user, role=each.role)
    assert run_import(copy, lines(*exported(project))).problems == []
    work(copy)
    return type(copy).objects.get(pk=copy.pk)
