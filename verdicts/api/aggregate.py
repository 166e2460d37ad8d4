from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.engine import aggregate_case, check_gold
from aggregation.parsing.case import case_shape, parse_case
from aggregation.parsing.scores import LabelOrder, parse_label_order
from aggregation.policy import Policy, parse_policy
from verdicts.api.base import DeskView
from verdicts.api.case_serializers import CaseResult
from verdicts.api.schema import operation
from verdicts.usecases.people.access import Action, open_project


class ReadingOptions(serializers.Serializer[None]):
    label_order = serializers.CharField(
        required=False, help_text="The NLI model's labels in order, as in `entailment,neutral,contradiction`."
    )

    def validate_label_order(self, names: str) -> LabelOrder:
        return parse_label_order(names)


class AggregateOptions(ReadingOptions):
    project = serializers.SlugField(required=False, help_text="Use this project's policy, not the defaults.")
    strategy = serializers.CharField(required=False, help_text="Use this strategy, not the policy's.")


class AggregateView(DeskView):
    @operation("aggregate", {200: CaseResult}, body=case_shape(), query=[AggregateOptions])
    def post(self, request: Request) -> Response:
        """The result of one case. Nothing is stored."""
        options = self.parameters(AggregateOptions)
        case = parse_case(self.body, label_order=options.get("label_order"))
        policy = Policy()
        if "project" in options:
            project, _ = open_project(slug=options["project"], user=self.user, action=Action.READ)
            policy = project.policy.rules
        if "strategy" in options:
            policy = parse_policy(policy.model_dump() | {"strategy": options["strategy"]}, case.kind)
        return Response(aggregate_case(check_gold(case, policy), policy))
