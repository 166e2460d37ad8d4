"""Short ways to fill a desk."""

from aggregation.parsing import parse_case
from tests.cases import PASSWORD, claim, item, question, video
from verdicts.models import Case, Membership, Role, User
from verdicts.usecases.projects.configuring import create_project
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.work.aggregating import decide_all

__all__ = ["PASSWORD", "claim", "item", "make_person", "make_project", "question", "store", "url_of", "video"]


def make_project(slug, kind):
    return create_project(slug=slug, name=slug.capitalize(), kind=kind, by=None)


def make_person(username, project=None, role=Role.ANALYST):
    """An administrator, unless a project is given."""
    user = User.objects.create_user(username, password=PASSWORD, is_superuser=project is None)
    if project:
        Membership.objects.create(project=project, user=user, role=role)
    return user


def store(project, *cases, decide=True, replace=False):
    """Gives the stored row of the last case."""
    receipt = ingest(project=project, cases=[parse_case(case) for case in cases], by=None, replace=replace)
    if decide:
        decide_all(project=project)
    return Case.objects.get(pk=receipt.posts[-1].case.pk)


def url_of(case):
    return f"/api/v1/projects/{case.project.slug}/cases/{case.pk}/"
