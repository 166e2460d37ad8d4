"""Turns many noisy model judgments into one explained verdict. It opens no file and never imports Django."""

from typing import TYPE_CHECKING

from aggregation.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from aggregation.cases import Candidate
    from aggregation.engine import aggregate
    from aggregation.errors import InvalidInput
    from aggregation.labels import NLILabel, Verdict, VerdictLabel
    from aggregation.learning.model import Model
    from aggregation.many.functions import aggregate_many, compare, evaluate, fit
    from aggregation.policy import Policy
    from aggregation.result import Result
    from aggregation.shares.api import rates
    from aggregation.signing.api import sign_off
    from aggregation.typed_api.claims import (
        AggregationStrategy,
        NLIResult,
        VerdictAggregationService,
        VerdictResult,
        get_verdict_aggregation_service,
    )
    from aggregation.typed_api.questions import Aggregator, BestOfN, MajorityVote, Outcome, Weighted
    from aggregation.typed_api.videos import AnalysisResult, aggregate_results
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "cases": "Candidate",
            "engine": "aggregate",
            "errors": "InvalidInput",
            "labels": "NLILabel Verdict VerdictLabel",
            "learning.model": "Model",
            "many.functions": "aggregate_many compare evaluate fit",
            "policy": "Policy",
            "result": "Result",
            "shares.api": "rates",
            "signing.api": "sign_off",
            "typed_api.claims": "AggregationStrategy NLIResult VerdictAggregationService VerdictResult "
            "get_verdict_aggregation_service",
            "typed_api.questions": "Aggregator BestOfN MajorityVote Outcome Weighted",
            "typed_api.videos": "AnalysisResult aggregate_results",
        },
    )

__all__ = [
    "AggregationStrategy",
    "Aggregator",
    "AnalysisResult",
    "BestOfN",
    "Candidate",
    "InvalidInput",
    "MajorityVote",
    "Model",
    "NLILabel",
    "NLIResult",
    "Outcome",
    "Policy",
    "Result",
    "Verdict",
    "VerdictAggregationService",
    "VerdictLabel",
    "VerdictResult",
    "Weighted",
    "aggregate",
    "aggregate_many",
    "aggregate_results",
    "compare",
    "evaluate",
    "fit",
    "get_verdict_aggregation_service",
    "rates",
    "sign_off",
]
