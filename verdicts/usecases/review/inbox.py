"""What waits for one person: their assignments, mentions of them, and their decisions that were reversed."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from aggregation.text import shorten
from verdicts.models import Case, Membership, Notice, NoticeKind, Project, Review, Role, Stage, User
from verdicts.usecases.people.access import projects_of
from verdicts.usecases.review.blindness import UNDER_AUDIT

# A username can be an e-mail address, but an address alone mentions nobody.
_MENTION = re.compile(r"(?<![\w@/])@(\w[\w.@+-]{0,149})")
_SENTENCE_ENDS = ".-+@"
_NOTE_LENGTH = 300


@dataclass(frozen=True)
class Assigned:
    project: Project
    cases: int


def readers_of(project: Project | int) -> dict[str, User]:
    """Those who can open the project's cases, by the name that histories give them."""
    members = Membership.objects.filter(project=project).exclude(role=Role.INGEST).values("user")
    users = User.objects.filter(Q(pk__in=members) | Q(is_superuser=True), is_active=True)
    # A person comes last, and so keeps a name that a key has too.
    return {str(user): user for user in users.order_by("-key_name", "pk")}


def mentions_in(text: str, project: Project | int) -> dict[str, User | None]:
    """Each name after an @, with the person that it stands for, if any."""
    if not (names := dict.fromkeys(_MENTION.findall(text))):
        return {}
    readers = readers_of(project)
    known = {name.casefold(): user for name, user in readers.items()} | readers
    found = {}
    for written in names:
        name = written.rstrip(_SENTENCE_ENDS)
        spellings = (written, name, written.casefold(), name.casefold())
        found[name] = next((known[each] for each in spellings if each in known), None)
    return found


def note_mentions(cases: Sequence[Case], text: str, *, by: User, review: Review | None = None) -> None:
    """The cases are of one project. `review` is the one whose note the text is."""
    users = {user for user in mentions_in(text, cases[0].project_id).values() if user} if cases else set()
    note = "" if review else shorten(text, _NOTE_LENGTH)
    _tell(users - {by}, cases, NoticeKind.MENTIONED, by, review, note)


def note_reversal(case: Case, reversed_ones: Sequence[Review], by: User, review: Review) -> None:
    if reversed_ones:
        readers = readers_of(case.project)
        authors = (each.by or readers.get(each.imported_name) for each in reversed_ones)
        _tell({user for user in authors if user} - {by}, [case], NoticeKind.REVERSED, by, review)


def _tell(
    users: Iterable[User],
    cases: Sequence[Case],
    kind: NoticeKind,
    by: User,
    review: Review | None,
    note: str = "",
) -> None:
    source = {"review": review, "created_at": review.created_at} if review else {"note": note}
    Notice.objects.bulk_create(
        Notice(user=user, case=case, kind=kind, author=str(by), **source) for user in users for case in cases
    )


def notices_of(user: User) -> QuerySet[Notice]:
    """Newest first. One that tells of a review is held back for as long as that review is hidden."""
    audited = Case.objects.filter(UNDER_AUDIT, pk=OuterRef("case"))
    later = Review.objects.filter(case=OuterRef("case"), pk__gt=OuterRef("review")).exclude(stage=Stage.FIRST)
    is_shown = ~Exists(audited) & (~Q(review__stage=Stage.FIRST) | Exists(later))
    notices = user.notices.filter(Q(review=None) | is_shown, case__project__in=projects_of(user))
    return notices.select_related("case__project", "review").order_by("-created_at", "-pk")


def assignments_of(user: User) -> list[Assigned]:
    waiting = Case.objects.waiting().filter(assignee=user)
    counts = dict(waiting.order_by().values_list("project").annotate(Count("pk")))
    return [Assigned(project, counts[project.pk]) for project in projects_of(user).filter(pk__in=counts)]


def clear_notices(*, user: User, ids: Collection[int] = (), up_to: int | None = None) -> int:
    """These, and all up to that id. Whatever has come since stays, and so does what is held back."""
    chosen = notices_of(user).filter(Q(pk__in=ids) | Q(pk__lte=up_to or 0))
    return Notice.objects.filter(pk__in=chosen.values("pk")).delete()[0]
