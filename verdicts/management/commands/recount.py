from typing import Any

from aggregation.progress import progress_bar
from verdicts.management.base import DeskCommand
from verdicts.models import Project
from verdicts.usecases.store.case_counts import recount


class Command(DeskCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        for project in Project.objects.all():
            with progress_bar("Counting") as progress:
                recount(project, progress)
            self.say(f"Counted {project.slug}.")
