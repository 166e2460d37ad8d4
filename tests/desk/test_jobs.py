import pytest
from django.utils import timezone

from aggregation.errors import InvalidInput
from tests.servers import wait_for
from verdicts.models import Job, JobKind
from verdicts.usecases.work.jobs import MAX_ATTEMPTS, run_next_job, start_job


@pytest.fixture
def job(claims):
    return start_job(project=claims, kind=JobKind.IMPORT, by=None, number=2)


def run(handler):
    return run_next_job({JobKind.IMPORT: handler})


def die(job, progress):
    raise SystemExit


def test_a_job_runs_once_and_keeps_its_outcome(job):
    assert [run(lambda job, _: {"double": job.arguments["number"] * 2}) for _ in range(2)] == [True, False]
    job.refresh_from_db()
    assert (job.status, job.outcome, job.progress) == ("done", {"double": 4}, 1)


@pytest.mark.parametrize(
    ("error", "failure"),
    [(InvalidInput.at("id", "is bad", line=3), "line 3, id: is bad"), (KeyError(1), "KeyError: 1")],
)
def test_a_job_that_raises_fails_with_the_cause(job, error, failure):
    def fail(job, progress):
        raise error

    run(fail)
    job.refresh_from_db()
    assert (job.status, job.failure) == ("failed", failure)


def test_an_interrupted_job_runs_again_when_its_lease_is_over_but_not_for_ever(job):
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run(die)
        assert not run(die)
        Job.objects.update(due_at=timezone.now())
    run(die)
    job.refresh_from_db()
    assert (job.status, "interrupted" in job.failure) == ("failed", True)


@pytest.mark.django_db(transaction=True)
def test_progress_shows_while_the_job_runs(job):
    def report(job, progress):
        progress("Reading", 0.25)
        return {"seen": wait_for(Job.objects.filter(step="Reading", progress=0.25).exists, 10)}

    run(report)
    assert Job.objects.get().outcome == {"seen": True}
