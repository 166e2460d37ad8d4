from typing import Any

from verdicts.models import Job
from verdicts.usecases.jobs import Progress


def run_import_job(job: Job, progress: Progress) -> dict[str, Any]:
    raise NotImplementedError
