"""The review panel, as one reviewer finds it."""

import secrets
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied

from aggregation.answers.written import as_written
from aggregation.result import Result
from verdicts.models import Case, Facet, Hold, Project, Review, Stage, Status, User
from verdicts.usecases.projects.stats import counts_of
from verdicts.usecases.review.appeals import can_be_appealed
from verdicts.usecases.review.queue import expect_page
from verdicts.usecases.review.stages import stage_for
from verdicts.usecases.review.ties import verdict_to_confirm
from verdicts.web.reviewing.choices import (
    Choice,
    Confirmation,
    Draft,
    choices_for,
    confirmation,
    labels_to_type,
)
from verdicts.web.wording import verdict_text

_TITLES = {Stage.FIRST: "First of two reviews", Stage.SECOND: "Second review", Stage.LEAD: "Lead’s decision"}
_ADVICE = {
    Stage.FIRST: "Someone else will review it too, without seeing what you say.",
    Stage.SECOND: "If you differ from the first reviewer, a lead decides.",
    Stage.LEAD: "Your decision is final.",
}
_MAYBE_CHECKED = "A random share of decisions gets a blind second review."


@dataclass(frozen=True)
class Panel:
    """`stage` is None where they may not decide, and `closed` says why.

    `machine` is the verdict that can be confirmed.

    `page` names this drawing of it, for the lease.
    """

    stage: Stage | None
    closed: str
    machine: str | None
    machine_words: str
    choices: list[Choice]
    labels_to_type: tuple[str, ...] | None
    draft: Draft
    last_review: int
    own_first_review: Review | None
    is_mine: bool
    page: str
    holder: User | None
    awaits_me: bool
    can_skip: bool
    previous: Review | None
    waiting: int
    is_a_correction: bool
    # Someone who knew which of their decisions will be checked could take more care over those.
    hides_the_draw: bool
    can_appeal: bool

    @property
    def title(self) -> str | None:
        return None if self.hides_the_draw else self.stage and _TITLES.get(self.stage)

    @property
    def advice(self) -> str | None:
        return _MAYBE_CHECKED if self.hides_the_draw else self.stage and _ADVICE.get(self.stage)

    @property
    def confirmation(self) -> Confirmation | None:
        return confirmation(self.choices, self.machine, self.machine_words)

    @property
    def can_escalate(self) -> bool:
        return self.stage not in (None, Stage.LEAD)


def panel_for(case: Case, result: Result | None, user: User, draft: Draft) -> Panel:
    (stage, closed), choices = _stage(case, user), choices_for(case, result)
    rules = case.project.policy.rules
    is_drawing = rules.second_review and rules.second_review_share < 1
    holder = case.lease_holder if case.is_leased else None
    first = case.first_review if case.first_review and case.first_review.is_by(user) else None
    last, machine = last_review(case), verdict_to_confirm(result)
    awaits_me = bool(stage and case.review_reasons and not first)
    page = secrets.token_hex(16)
    if holder == user:
        expect_page(case=case, user=user, page=page)
    return Panel(
        stage=stage,
        closed=closed,
        machine=machine,
        machine_words=verdict_text(as_written(result, machine), case.project.kind),
        choices=choices,
        labels_to_type=labels_to_type(case.project, choices),
        draft=draft.among(choices),
        last_review=last.pk if last else 0,
        own_first_review=first,
        is_mine=holder == user,
        page=page,
        holder=None if holder == user else holder,
        awaits_me=awaits_me,
        can_skip=awaits_me and holder in (None, user),
        previous=previous_decision(case.project, user, case, step_back=holder != user),
        waiting=counts_of(case.project, Facet.STATUS)[Status.NEEDS_REVIEW],
        is_a_correction=bool(first or (case.review_id and not case.holds)),
        hides_the_draw=is_drawing and stage in (Stage.SINGLE, Stage.FIRST) and not first,
        can_appeal=can_be_appealed(case) and Hold.APPEALED not in case.holds,
    )


def last_review(case: Case) -> Review | None:
    return case.reviews.order_by("pk").last()


def previous_decision(
    project: Project, user: User, case: Case | None = None, *, step_back: bool = False
) -> Review | None:
    """The reviewer's latest decision on another case. With `step_back`, the one before theirs on this case."""
    mine = user.reviews.filter(case__project=project).order_by("pk")
    others = mine.exclude(case=case) if case else mine
    if step_back and (own := mine.filter(case=case).last()):
        others = others.exclude(case__in=mine.filter(pk__gt=own.pk).values("case"))
    return others.last()


def _stage(case: Case, user: User) -> tuple[Stage | None, str]:
    try:
        return stage_for(case, user), ""
    except PermissionDenied as refusal:
        return None, str(refusal)
