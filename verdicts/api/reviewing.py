"""The queue, and what reviewers do to a case."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, TextField
from verdicts.api.case_serializers import CaseDetailSerializer, CaseSerializer, HistoryOption
from verdicts.api.cases import FILTERS, filtered_cases
from verdicts.api.schema import operation
from verdicts.models import Case
from verdicts.usecases.judging.again import judge_again
from verdicts.usecases.judging.working import retry_case
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.search import is_a_filter
from verdicts.usecases.review import appeals, edits, queue
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import comment_on, flag_case


class ReasonSerializer(serializers.Serializer[None]):
    reason = TextField(help_text="What the reviewer should look at.")


class CommentSerializer(serializers.Serializer[None]):
    text = TextField()


class DecisionSerializer(serializers.Serializer[None]):
    verdict = TextField(
        required=False,
        allow_null=True,
        help_text="A verdict, a rating word or an answer. Null says that a question has no right answer.",
    )
    rating = TextField(
        required=False, allow_blank=True, allow_null=True, help_text="One of the policy's ratings."
    )
    note = TextField(required=False, allow_blank=True, allow_null=True, help_text="Required to overrule.")
    revision = serializers.IntegerField(
        required=False, allow_null=True, help_text="The case's, as you saw it."
    )
    last_review = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="The case's, as you saw it. If someone has reviewed it since, the answer is a 409.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "verdict" not in attrs and not attrs.get("rating"):
            raise serializers.ValidationError({"verdict": "is required"})
        return {name: value for name, value in attrs.items() if value is not None}


class KeySerializer(serializers.Serializer[None]):
    key = TextField(trim_whitespace=False, help_text="The judgment's.")


class LeaveOutSerializer(KeySerializer):
    reason = TextField()


class AnswerSerializer(serializers.Serializer[None]):
    answer = TextField(help_text="As the result's breakdown spells it.")


class MergeSerializer(AnswerSerializer):
    into = TextField(help_text="The answer to count it as.")


class QueueStateSerializer(serializers.Serializer[queue.QueueState]):
    available = serializers.IntegerField()
    held_by_others = serializers.IntegerField()
    for_a_lead = serializers.IntegerField()
    for_a_second_reviewer = serializers.IntegerField()
    appealed_against_you = serializers.IntegerField(help_text="Those that you reviewed before an appeal.")
    assigned_to_others = serializers.IntegerField()
    skipped = serializers.IntegerField()
    left_to_a_sign_off = serializers.IntegerField(
        help_text="Doubtful ones in its batch that it has not asked for."
    )
    pending = serializers.IntegerField()


class ReviewerView(ProjectView):
    needs = {"POST": Action.REVIEW}

    def answer(self, case: Case, status: int = 200) -> Response:
        case.project = self.project
        return Response(CaseSerializer(case, context=self.context).data, status)


class QueueView(ReviewerView):
    @operation("get_queue", {200: QueueStateSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """How many cases are open to the caller, and what keeps the others from them."""
        return Response(QueueStateSerializer(queue.queue_state(project=self.project, user=self.user)).data)


class NextView(ReviewerView):
    @operation("lease_next", {200: CaseDetailSerializer, 204: None}, query=[HistoryOption, *FILTERS])
    def post(self, request: Request, slug: str) -> Response:
        """Lease the most urgent case for five minutes. Asking again while it is held gives the same one.

        With the filters of the list of cases, only the waiting cases that match them are served.
        """
        context = self.context | self.checked(HistoryOption, request.query_params)
        among = filtered_cases(self) if any(map(is_a_filter, request.query_params)) else None
        self.opened = case = queue.lease_next(project=self.project, user=self.user, among=among)
        return Response(CaseDetailSerializer(case, context=context).data) if case else Response(status=204)


class LeaseView(ReviewerView):
    @operation("renew_lease", {200: CaseSerializer}, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Renew the caller's lease, or take the case if nobody holds it."""
        return self.answer(queue.renew_lease(case=self.case(pk), user=self.user))

    @operation("release_lease", {204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Give up the caller's lease, if they hold one."""
        queue.release_lease(case=self.case(pk), user=self.user)
        return Response(status=204)


def _action(
    name: str,
    act: Callable[..., Case],
    body: Any,
    about: str,
    status: int = 200,
    action: Action = Action.REVIEW,
) -> Any:
    """The view of a use case that is given the case, its caller and the fields of `body`."""

    class ActionView(ReviewerView):
        needs = {"POST": action}

        @operation(name, {status: CaseSerializer}, body=body, refusals=[409], about=about)
        def post(self, request: Request, slug: str, pk: int) -> Response:
            case, fields = self.case(pk), self.checked(body, self.body) if body else {}
            return self.answer(act(case=case, by=self.user, **fields), status)

    return ActionView.as_view()


review = _action(
    "review_case",
    review_case,
    DecisionSerializer,
    "Decide the case, or correct a decision. Sending the same review again changes nothing.\n\n"
    "Someone else's lease is a 409, and so is an old `revision` or `last_review`.",
    201,
)
flag = _action("flag_case", flag_case, ReasonSerializer, "Send the case to review.")
skip = _action("skip_case", queue.skip_case, None, "Leave the case to other reviewers.")
escalate = _action("escalate_case", queue.escalate_case, ReasonSerializer, "Hand the case to a lead.")
appeal = _action(
    "appeal_case",
    appeals.appeal_case,
    ReasonSerializer,
    "Reopen a cleared or reviewed case for someone who has not decided it. One with no decision yet is a 409.",
)
withdraw = _action(
    "withdraw_appeal",
    appeals.withdraw_appeal,
    ReasonSerializer,
    "Close an open appeal without a review. Only a lead can.",
    action=Action.MANAGE,
)
comment = _action(
    "comment_on_case", comment_on, CommentSerializer, "Add a comment to the case's history.", 201
)
leave_out = _action(
    "leave_out",
    edits.leave_out,
    LeaveOutSerializer,
    "Stop counting a judgment. The case is aggregated again.",
)
count_again = _action(
    "count_again", edits.count_again, KeySerializer, "Count a judgment that an analyst had left out."
)
merge = _action(
    "merge_answers",
    edits.merge_answers,
    MergeSerializer,
    "Count one answer of a question as another. The case is aggregated again.",
)
separate = _action(
    "separate_answer", edits.separate_answer, AnswerSerializer, "Count a merged answer by itself again."
)
retry = _action(
    "retry_case",
    lambda case, by: retry_case(case=case),
    None,
    "Try a failed case again. What its judge has already answered is not asked again.",
)
again = _action(
    "judge_again",
    judge_again,
    None,
    "Replace the judgments that the project's judge made with new ones. The old ones stay in the history.",
)
