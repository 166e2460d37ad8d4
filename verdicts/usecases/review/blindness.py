"""Who may not see what, so that audits and second reviews are made unswayed.

While a case is audited, its verdict is hidden from every person, and from a key that has taken up its audit. Any
other key is a pipeline, and gets every result. The command line, where the viewer is None, sees everything.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from django.db.models import Q

from verdicts.models import Auditor, Case, Hold, Review, Stage, User
from verdicts.usecases.people.access import Action, may

UNDER_AUDIT = Q(is_audited=True, holds__has=Hold.AUDIT)


def enlist(case: Case, user: User) -> None:
    """Call it whenever someone acts as the case's reviewer."""
    if case.is_blind and user.is_key:
        Auditor.objects.get_or_create(case=case, user=user)


def hidden_from(viewer: User) -> Q:
    """The cases for which `Sight.hides_verdict` holds."""
    if not viewer.is_key:
        return UNDER_AUDIT
    return UNDER_AUDIT & (Q(lease_holder=viewer) | Q(pk__in=viewer.audits.values("case")))


class Sight:
    """What one viewer may see, for the length of one reply."""

    def __init__(self, viewer: User | None) -> None:
        self.viewer = viewer

    @cached_property
    def _audits(self) -> set[int]:
        waiting = Auditor.objects.filter(user=self.viewer, case__holds__has=Hold.AUDIT)
        return set(waiting.values_list("case", flat=True))

    def hides_verdict(self, case: Case) -> bool:
        """The machine's results, the gold, and any decision that stands from before the audit."""
        if self.viewer is None or not case.is_blind:
            return False
        return not self.viewer.is_key or case.lease_holder_id == self.viewer.pk or case.pk in self._audits

    def earlier_reviews(self, case: Case, in_order: Sequence[Review]) -> list[Review]:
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
