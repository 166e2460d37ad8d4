"""The queue, and what reviewers do to a case."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, TextField
from verdicts.api.case_serializers import CaseDetailSerializer, CaseSerializer, HistoryOption
from verdicts.api.schema import IN_A_PROJECT, WITH_A_BODY, errors
from verdicts.models import Case
from verdicts.usecases.judging.again import judge_again
from verdicts.usecases.judging.working import retry_case
from verdicts.usecases.people.access import Action
from verdicts.usecases.review import edits, queue
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import comment_on, flag_case

Method = TypeVar("Method", bound=Callable[..., Response])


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
    assigned_to_others = serializers.IntegerField()
    skipped = serializers.IntegerField()
    pending = serializers.IntegerField()


def _changes_a_case(name: str, body: type | None = None, status: int = 200) -> Callable[[Method], Method]:
    refusals = errors(409, *IN_A_PROJECT, *(WITH_A_BODY if body else ()))
    return extend_schema(operation_id=name, request=body, responses={status: CaseSerializer, **refusals})


class ReviewerView(ProjectView):
    needs = {"POST": Action.REVIEW}

    def answer(self, case: Case, status: int = 200) -> Response:
        case.project = self.project
        return Response(CaseSerializer(case, context=self.context).data, status)


class QueueView(ReviewerView):
    @extend_schema(operation_id="get_queue", responses={200: QueueStateSerializer, **errors(*IN_A_PROJECT)})
    def get(self, request: Request, slug: str) -> Response:
        """How many cases are open to the caller, and what keeps the others from them."""
        return Response(QueueStateSerializer(queue.queue_state(project=self.project, user=self.user)).data)


class NextView(ReviewerView):
    @extend_schema(
        operation_id="lease_next",
        parameters=[HistoryOption],
        request=None,
        responses={200: CaseDetailSerializer, 204: None, **errors(400, *IN_A_PROJECT)},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Lease the most urgent case for five minutes. Asking again while it is held gives the same one."""
        context = self.context | self.checked(HistoryOption, request.query_params)
        self.opened = case = queue.lease_next(project=self.project, user=self.user)
        return Response(CaseDetailSerializer(case, context=context).data) if case else Response(status=204)


class LeaseView(ReviewerView):
    @_changes_a_case("renew_lease")
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Renew the caller's lease, or take the case if nobody holds it."""
        return self.answer(queue.renew_lease(case=self.case(pk), user=self.user))

    @extend_schema(operation_id="release_lease", responses={204: None, **errors(*IN_A_PROJECT)})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Give up the caller's lease, if they hold one."""
        queue.release_lease(case=self.case(pk), user=self.user)
        return Response(status=204)


class ReviewsView(ReviewerView):
    @_changes_a_case("review_case", DecisionSerializer, 201)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Decide the case, or correct a decision. Sending the same review again changes nothing.

        Someone else's lease is a 409, and so is an old `revision` or `last_review`.
        """
        return self.answer(
            review_case(case=self.case(pk), by=self.user, **self.checked(DecisionSerializer, self.body)), 201
        )


class FlagView(ReviewerView):
    @_changes_a_case("flag_case", ReasonSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Send the case to review."""
        return self.answer(
            flag_case(case=self.case(pk), by=self.user, **self.checked(ReasonSerializer, self.body))
        )


class SkipView(ReviewerView):
    @_changes_a_case("skip_case")
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Leave the case to other reviewers."""
        return self.answer(queue.skip_case(case=self.case(pk), by=self.user))


class EscalateView(ReviewerView):
    @_changes_a_case("escalate_case", ReasonSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Hand the case to a lead."""
        return self.answer(
            queue.escalate_case(case=self.case(pk), by=self.user, **self.checked(ReasonSerializer, self.body))
        )


class CommentsView(ReviewerView):
    @_changes_a_case("comment_on_case", CommentSerializer, 201)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Add a comment to the case's history."""
        case = self.case(pk)
        comment_on(case=case, by=self.user, **self.checked(CommentSerializer, self.body))
        return self.answer(case, 201)


class LeaveOutView(ReviewerView):
    @_changes_a_case("leave_out", LeaveOutSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Stop counting a judgment. The case is aggregated again."""
        return self.answer(
            edits.leave_out(case=self.case(pk), by=self.user, **self.checked(LeaveOutSerializer, self.body))
        )


class CountAgainView(ReviewerView):
    @_changes_a_case("count_again", KeySerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Count a judgment that an analyst had left out."""
        return self.answer(
            edits.count_again(case=self.case(pk), by=self.user, **self.checked(KeySerializer, self.body))
        )


class MergeView(ReviewerView):
    @_changes_a_case("merge_answers", MergeSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Count one answer of a question as another. The case is aggregated again."""
        return self.answer(
            edits.merge_answers(case=self.case(pk), by=self.user, **self.checked(MergeSerializer, self.body))
        )


class SeparateView(ReviewerView):
    @_changes_a_case("separate_answer", AnswerSerializer)
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Count a merged answer by itself again."""
        return self.answer(
            edits.separate_answer(
                case=self.case(pk), by=self.user, **self.checked(AnswerSerializer, self.body)
            )
        )


class RetryView(ReviewerView):
    @_changes_a_case("retry_case")
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Try a failed case again. What its judge has already answered is not asked again."""
        return self.answer(retry_case(case=self.case(pk)))


class JudgeAgainView(ReviewerView):
    @_changes_a_case("judge_again")
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Replace the judgments that the project's judge made with new ones. The old ones stay in the history."""
        return self.answer(judge_again(case=self.case(pk), by=self.user))
