from django.utils import timezone

from verdicts.models import Case, Job
from verdicts.usecases.judging.choosing import set_judge
from verdicts.usecases.judging.turns import do_some_judging
from verdicts.usecases.work.aggregating import decide_all


def with_judge(project, judge, **settings):
    set_judge(project=project, settings={"judge": judge} | settings)
    return f"/api/v1/projects/{project.slug}/"


def work():
    while do_some_judging():
        pass
    decide_all()


def let_time_pass():
    Case.objects.with_the_judge().update(judge_due_at=timezone.now())
    Job.objects.exclude(due_at=None).update(due_at=timezone.now())


def send(api, path, case):
    reply = api.post(path + "cases/", case)
    assert reply.status_code == 202, reply.text
    return reply.json()["cases"][0]
