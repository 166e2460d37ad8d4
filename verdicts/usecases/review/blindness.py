"""Who may not see what, so that audits and second reviews are made unswayed.

While an audit or a sign-off waits for a case, its verdict is hidden from every person, and from a key that has taken
it up. Any other key is a pipeline, and gets every result. The command line, where the viewer is None, sees everything.

Pages, the API and exports show what `Sight` hands them: copies from which the hidden values are gone.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import takewhile
from typing import Any, NoReturn, TypeVar, cast

from django.db.models import Model, Q

from aggregation.result import Result
from verdicts.models import Auditor, Case, EventKind, Hold, Project, Review, Stage, User
from verdicts.usecases.people.access import Action, may

UNDER_AUDIT = Q(is_audited=True, holds__has=Hold.AUDIT) | Q(turn__isnull=False)

# What is left of a result for an auditor: only what describes the judgments. A new field is hidden until it is here.
_OUTLINE = ("kind", "excluded", "answer_type", "segments", "indicators", "recommendations")
_OF_THE_VERDICT = (*Case.RESULT_FIELDS, *Case.REVIEW_FIELDS, "final_verdict", "signed_verdict", "gold")
_TELLING_NOTHING = ("decided_revision", "has_failed")
_TELLING_EVENTS = (
    EventKind.REOPENED,
    EventKind.SIGNED,
    EventKind.PUBLISHED,
    EventKind.CORRECTED,
    EventKind.WITHDRAWN,
)

Row = TypeVar("Row", bound=Model)


def enlist(case: Case, user: User) -> None:
    """Call it whenever someone acts as the case's reviewer."""
    if case.is_blind and user.is_key:
        Auditor.objects.get_or_create(case=case, user=user)


def hidden_from(viewer: User) -> Q:
    """The cases for which `Sight.hides_verdict` holds."""
    if not viewer.is_key:
        return UNDER_AUDIT
    return UNDER_AUDIT & (Q(lease_holder=viewer) | Q(pk__in=viewer.audits.values("case")))


def hides_waiting_gold(viewer: User | None, project: Project) -> bool:
    """A person who could be served a waiting case is not told its gold on a page."""
    return viewer is not None and not viewer.is_key and may(viewer, Action.REVIEW, project)


class Sight:
    """What one viewer may see, for the length of one reply."""

    def __init__(self, viewer: User | None) -> None:
        self.viewer = viewer

    @cached_property
    def _audits(self) -> set[int]:
        waiting = Auditor.objects.filter(
            Q(case__holds__has=Hold.AUDIT) | Q(case__turn__isnull=False), user=self.viewer
        )
        return set(waiting.values_list("case", flat=True))

    def hides_verdict(self, case: Case) -> bool:
        """The machine's results, the gold, and any decision that stands from before the audit."""
        if self.viewer is None or not case.is_blind:
            return False
        return not self.viewer.is_key or case.lease_holder_id == self.viewer.pk or case.pk in self._audits

    def shown(self, case: Case) -> Case:
        """The case as the viewer may see it. If its verdict is hidden, it looks like one that has none."""
        if not self.hides_verdict(case):
            return case
        names = [name for name in _OF_THE_VERDICT if name not in _TELLING_NOTHING]
        blanks = {name: Case._meta.get_field(name).get_default() for name in names}  # type: ignore[union-attr]
        stored = case.latest_result
        return _copy(case, **blanks, latest_result=stored and _copy(stored, data=None))

    def shown_to_decide(self, case: Case) -> Case:
        """Beside the review panel, a case that waits for a decision also lacks its gold."""
        seen = self.shown(case)
        if not seen.review_reasons:
            return seen
        if (stored := seen.latest_result) and stored.data:
            stored = _copy(
                stored, data={name: each for name, each in stored.data.items() if name != "correct"}
            )
        return _copy(seen, gold="", latest_result=stored)

    def outline(self, case: Case) -> Result | None:
        """For an auditor: enough of the result to lay out the judgments, with answers in an order that favours none."""
        result = case.latest_result.data if case.latest_result else None
        if result is None:
            return None
        answers = [share for share in result["breakdown"] if "keys" in share]
        answers.sort(key=lambda share: share["label"].casefold())
        kept = {name: each for name, each in result.items() if name in _OUTLINE}
        return cast(Result, kept | {"verdict": None, "winner": None, "breakdown": answers})

    def hides_event(self, case: Case, kind: str) -> bool:
        """These name the machine's verdicts, or tell what was published."""
        return kind in _TELLING_EVENTS and self.hides_verdict(case)

    def shown_review(self, case: Case, review: Review) -> Review:
        """Whether it overrules, and the flags that it answers, would tell what the machine said."""
        if not self.hides_verdict(case):
            return review
        return _copy(
            review, overrules=False, reasons=tuple(each for each in review.reasons if each in Hold.values)
        )

    def shown_reviews(self, case: Case, in_order: Sequence[Review]) -> list[Review]:
        """Of those in `unseen_reviews`, only the author and the time are left."""
        earlier, unseen = self._earlier_reviews(case, in_order), self.unseen_reviews(case, in_order)
        told = (self.shown_review(case, each) for each in in_order if each not in earlier)
        blanks = {"verdict": "", "typed": "", "rating": "", "note": "", "overrules": False}
        return [_copy(each, **blanks) if each in unseen else each for each in told]

    def _earlier_reviews(self, case: Case, in_order: Sequence[Review]) -> list[Review]:
        """Those from before the round that is under way. An auditor is not even told of them."""
        if not self.hides_verdict(case):
            return []
        earlier = list(in_order[:-1] if Hold.DISAGREEMENT in case.holds else in_order)
        while earlier and earlier[-1].stage == Stage.FIRST:
            earlier.pop()
        return earlier

    def unseen_reviews(self, case: Case, in_order: Sequence[Review]) -> list[Review]:
        """Other people's first reviews that no second has followed. A lead who must decide sees them."""
        if self.viewer is None:
            return []
        waiting = takewhile(lambda review: review.stage == Stage.FIRST, reversed(in_order))
        others = [review for review in waiting if not review.is_by(self.viewer)]
        return (
            [] if others and case.is_for_a_lead and may(self.viewer, Action.MANAGE, case.project) else others
        )


def _copy(row: Row, **changes: Any) -> Row:
    shown = copy(row)
    for name, value in (changes | {"save": _refuse_to_save}).items():
        setattr(shown, name, value)
    return shown


def _refuse_to_save(*_: object, **__: object) -> NoReturn:
    raise TypeError("this copy is only for showing: saving it would erase what it hides")
