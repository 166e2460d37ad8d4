from django.utils import timezone

from verdicts.models import Case, JobKind
from verdicts.usecases.judging.choosing import set_judge
from verdicts.usecases.judging.library import run_index_job
from verdicts.usecases.judging.working import judge_next
from verdicts.usecases.work.aggregating import decide_all
from verdicts.usecases.work.jobs import run_next_job


def with_judge(project, judge, **settings):
    set_judge(project=project, settings={"judge": judge} | settings)
    return f"/api/v1/projects/{project.slug}/"


def work():
    while run_next_job({JobKind.INDEX: run_index_job}) or judge_next():
        pass
    decide_all()


def let_time_pass():
    Case.objects.with_the_judge().update(judge_due_at=timezone.now())


def send(api, path, case):
    reply = api.post(path + "cases/", case)
    assert reply.status_code == 202, reply.text
    return reply.json()["cases"][0]
