"""Steps that the tests of a learning desk share."""

from verdicts.tasks import HANDLERS
from verdicts.usecases.learning.refitting import start_due_fits
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.work.jobs import run_next_job


def change(project, **settings):
    return set_policy(
        project=project, settings=project.own_policies.latest("version").settings | settings, by=None
    )


def work(project):
    """What the workers would do."""
    start_due_fits()
    while run_next_job(HANDLERS):
        pass
    assert not (failures := list(project.jobs.exclude(failure="").values_list("failure"))), failures
