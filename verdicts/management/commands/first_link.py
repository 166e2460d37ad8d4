from typing import Any

from django.core.management.base import CommandError
from django.urls import reverse

from verdicts.http import origin
from verdicts.management.base import DeskCommand
from verdicts.usecases.people.invitations import invite_first_person


class Command(DeskCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        if (token := invite_first_person()) is None:
            raise CommandError(
                "someone has an account already; `verdicts changepassword` sets a forgotten password"
            )
        self.stdout.write(origin() + reverse("join", args=[token]))
