"""Self-consistency: one model answers a question several times."""

from dataclasses import replace

from aggregation.cases import Candidate, Case
from aggregation.engine import aggregate_case
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.policy import Policy
from aggregation.text import shorten
from verdicts.judges.base import JUDGED_BY, Notebook, name_for, public_name
from verdicts.judges.endpoint import Endpoint
from verdicts.judges.endpoint_reply import Completion
from verdicts.judges.settings import JudgeSettings

_INSTRUCTION = (
    "Think step by step. End with a line that starts with 'Answer:' and gives only the final answer."
)
_BY_MAJORITY = Policy(strategy="majority_vote")


def sample_candidates(
    case: Case, endpoint: Endpoint, settings: JudgeSettings, notebook: Notebook
) -> list[Candidate]:
    prompt = f"{case.text}\n\n{_INSTRUCTION}"
    name, model = name_for(endpoint.model, prompt), shorten(public_name(endpoint.model), MAX_NAME_LENGTH)
    while True:
        completions = [Completion(*each) for each in notebook.answers.get(name, [])]
        candidates = [_candidate(each, number, model) for number, each in enumerate(completions, 1)]
        wanted = settings.samples - len(candidates)
        if settings.stop_early:
            wanted = min(wanted, _fewest_to_settle(case, candidates, wanted))
        if wanted <= 0:
            return candidates
        notebook.progress(
            f"{len(candidates)} of {settings.samples} samples", len(candidates) / settings.samples
        )
        more = endpoint.complete(
            prompt, n=wanted, temperature=settings.temperature, max_tokens=settings.max_tokens
        )
        notebook.keep(name, [*completions, *more])


def _fewest_to_settle(case: Case, candidates: list[Candidate], remaining: int) -> int:
    """How many more samples could put the leader out of reach. Not above 0 once it is."""
    lead = 0
    if candidates:
        result = aggregate_case(replace(case, judgments=tuple(candidates)), _BY_MAJORITY)
        first, second, *_ = [*sorted((share["count"] for share in result["breakdown"]), reverse=True), 0, 0]
        lead = first - second
    return (remaining - lead) // 2 + 1


def _candidate(completion: Completion, number: int, model: str) -> Candidate:
    estimated = (
        {"tokens_are_estimated": True} if completion.is_estimated and completion.tokens is not None else {}
    )
    # Kept apart from the text, in which a number could be taken for an answer.
    refusal = {"refusal": completion.refusal} if completion.refusal else {}
    return Candidate(
        text=completion.text,
        tokens=completion.tokens,
        finish_reason=completion.finish_reason,
        key=f"sample-{number}",
        source=model,
        metadata={JUDGED_BY: {"model": model} | estimated} | refusal,
    )
