from typing import Any

from verdicts.management.base import DeskCommand
from verdicts.models import Project
from verdicts.usecases.store.case_counts import recount


class Command(DeskCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        for project in Project.objects.all():
            recount(project)
            self.say(f"Counted {project.slug}.")
