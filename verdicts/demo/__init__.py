"""A project of each kind to look around in. Every case, place, source and score in them is invented."""

from django.db import transaction
from django.utils.module_loading import import_string

from aggregation.labels import Kind
from aggregation.parsing import parse_case
from verdicts.kinds import KINDS
from verdicts.models import Project
from verdicts.usecases.projects.configuring import create_project
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.work.aggregating import decide_all

_CASES = {kind: import_string(KINDS[kind].demo) for kind in Kind}
_NOTE = {"note": "Invented for the demo. No model made these judgments."}


@transaction.atomic
def load_demo() -> None:
    """A demo project that exists is left as its users have made it."""
    for kind, cases in _CASES.items():
        slug = f"demo-{kind}s"
        if not Project.objects.filter(slug=slug).exists():
            project = create_project(slug=slug, name=f"Demo {kind}s (invented)", kind=kind, by=None)
            ingest(project=project, cases=[parse_case(case | {"metadata": _NOTE}) for case in cases], by=None)
            decide_all(project=project)
