"""Short ways to write cases and to fill a desk."""

from aggregation.parsing import parse_case
from verdicts.models import Case, Membership, Role, User
from verdicts.usecases.decide import decide_all
from verdicts.usecases.ingest import ingest
from verdicts.usecases.projects import create_project

PASSWORD = "a long test passphrase"


def claim(id="c-1", *labels, **fields):
    evidence = [{"label": label, "confidence": 0.9} for label in labels or ("entailment", "entailment")]
    return {"id": id, "text": "The bridge opened in 1932.", "evidence": evidence} | fields


def video(id="v-1", *scores, **fields):
    frames = [
        {"index": index, "time": index / 2, "score": score, "source": "detector-a"}
        for index, score in enumerate(scores or (0.9, 0.8, 0.95))
    ]
    return {"id": id, "text": "Harbour clip", "frames": frames} | fields


def question(id="q-1", *answers, **fields):
    candidates = [{"text": f"Working it out.\nAnswer: {answer}"} for answer in answers or (42, 42, 42)]
    return {"id": id, "text": "What is 6 times 7?", "candidates": candidates} | fields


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
