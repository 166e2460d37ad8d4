"""What a worker of the `judges` queue does next."""

from verdicts.models import JobKind
from verdicts.usecases.judging.library import run_index_job
from verdicts.usecases.judging.panel_run import run_panel_job
from verdicts.usecases.judging.panel_trial import run_trial_job
from verdicts.usecases.judging.working import judge_next
from verdicts.usecases.work.jobs import run_next_job


def do_some_judging() -> bool:
    """Claims wait for documents, and a lead for a trial. A panel's long run takes turns with single cases."""
    if run_next_job({JobKind.INDEX: run_index_job, JobKind.TRY_PANEL: run_trial_job}):
        return True
    return judge_next() | run_next_job({JobKind.RUN_PANEL: run_panel_job})
