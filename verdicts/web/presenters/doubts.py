"""Every reason to doubt a result, said once each, whether or not the policy sends the case to review for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from aggregation.flags import OVER_BUDGET, RISKY, Flag
from aggregation.labels import Kind
from aggregation.policy import FITTED, Policy
from aggregation.result import Result
from aggregation.wording import quoted
from verdicts.usecases.review.ties import is_a_toss_up
from verdicts.web.presenters.breakdown import tie_words
from verdicts.web.presenters.videos import span_of
from verdicts.web.wording import FLAG_MEANINGS, counted, judgment_noun, percent, words

# A stored result has these findings only in its explanation.
_GUESS = re.compile(
    r"(?:No candidate stated this answer|A candidate gives this answer|Beside this answer,)"
    r".{1,300}?, so check (?:that they mean the same|what they say above it|how it ends)\."
)
_NONE_RIGHT = re.compile(r"It is more likely, at [\d.]+%, that no \w+ is right\.")
_LIKELIER = re.compile(r"“[^“]{1,80}” is likelier, but missing “[^“]{1,80}” costs more\.")


@dataclass(frozen=True)
class Doubt:
    title: str
    text: str


def doubts_about(result: Result, policy: Policy) -> list[Doubt]:
    return [*_of_the_vote(result, policy), *_of_the_judgments(result), *_of_the_model(result, policy)]


def _of_the_vote(result: Result, policy: Policy) -> Iterator[Doubt]:
    flags, noun = result["flags"], judgment_noun(result["kind"])
    if result["has_conflict"]:
        yield Doubt("Conflict", f"The {noun}s disagree, so look at both sides.")
    if Flag.TIE in flags and not is_a_toss_up(result):
        yield Doubt(tie_words(result), "A tie settles nothing.")
    elif Flag.UNDECIDED in flags:
        yield Doubt("Undecided", _why_undecided(result, policy))
    # With no verdict the confidence is 0, which is no news.
    if Flag.LOW_CONFIDENCE in flags and (result["confidence"] or Flag.UNDECIDED not in flags):
        yield Doubt("Low confidence", _why_unsure(result))
    if result["counted"] and (Flag.THIN_EVIDENCE in flags or result["counted"] == 1):
        yield Doubt("Thin evidence", f"Too few {noun}s were counted to rely on.")


def _why_undecided(result: Result, policy: Policy) -> str:
    noun, shares = judgment_noun(result["kind"]), [each["share"] for each in result["breakdown"]]
    if result["error"] == "no_scores":
        return "This strategy needs scores, and no candidate with an answer has one."
    if not result["counted"]:
        return f"There is no {noun} that can be counted."
    if result["counted"] < policy.min_evidence:
        return f"The policy needs {counted(policy.min_evidence, noun)} for a verdict."
    if not any(shares):
        return "What was counted carries no weight."
    if result["confidence"] and max(shares) < (policy.uncertain_below or 0):
        return f"No side has the {percent(policy.uncertain_below or 0)} that the policy asks for."
    return f"The {noun}s do not settle it."


def _why_unsure(result: Result) -> str:
    match result["confidence_basis"]:
        case "probability":
            return "It is likelier wrong than right."
        case "mean_confidence":
            return f"The models were only {percent(result['confidence'] or 0)} sure, on average."
        case "score":
            return f"The best score is only {result['confidence']:.2f}."
        case "member_weight":
            return "Less than half of the ensemble is behind it."
        case "posterior_mean":
            return "Its estimated share is under a half."
        case "weight_share":
            return "No side has half of the weight."
    if Kind(result["kind"]).spec.has_answers:
        return "Fewer than half of all the candidates give the answer."
    return "It has fewer than half of the votes."


def _of_the_judgments(result: Result) -> Iterator[Doubt]:
    if Flag.SYNTHETIC_SEGMENT in result["flags"]:
        longest = max(result["segments"], key=lambda each: each["frames"])
        where = span_of(longest, is_timed=None not in (longest["start_time"], longest["end_time"]))
        who = quoted(longest["source"]) if longest["source"] else "A detector"
        run = f"{counted(longest['frames'], 'generated frame')} in a row ({where})"
        yield Doubt("Synthetic segment", f"{who} saw {run}, which may be spliced in.")
    if Flag.GUESSED in result["flags"]:
        yield Doubt("Guessed", _told(_GUESS, result) or FLAG_MEANINGS[Flag.GUESSED])
    if keys := result.get("mismatched"):
        judgments = counted(len(keys), judgment_noun(result["kind"]))
        yield Doubt(
            "Mismatch", f"In {judgments} the label contradicts the scores beside it, and the label was used."
        )
    for member in result.get("members", []):
        if member["answer"] is None:
            lack = "scores" if member["error"] == "no_scores" else "an answer to count"
            yield Doubt(f"{words(member['strategy'])} failed", f"This part of the ensemble lacked {lack}.")


def _of_the_model(result: Result, policy: Policy) -> Iterator[Doubt]:
    shares = {each["label"]: each["share"] for each in result["breakdown"]}
    is_outvoted = shares.get(result["verdict"] or "", 0) < max(shares.values(), default=0)
    if likelier := _told(_LIKELIER, result):
        spoken = Kind(result["kind"]).spec.labels.spoken
        yield Doubt("Chosen for its cost", re.sub("(?<=“)[^”]+", lambda name: spoken(name[0]), likelier))
    elif "expected_cost" in result and Flag.LOW_CONFIDENCE in result["flags"]:
        yield Doubt("Chosen for its cost", "The model gives the verdict that is expected to cost least.")
    elif result["strategy"] in FITTED and result["confidence"] and is_outvoted:
        yield Doubt("Against the vote", "The model overrules the majority.")
    if none_right := _told(_NONE_RIGHT, result):
        yield Doubt("Perhaps none", none_right)
    if OVER_BUDGET in result["review_reasons"]:
        yield Doubt(words(OVER_BUDGET), _why_over_budget(result, policy))
    if RISKY in result["review_reasons"]:
        yield Doubt(words(RISKY), _why_risky(result, policy))


def _why_over_budget(result: Result, policy: Policy) -> str:
    budget = policy.budget
    if budget is None or budget.threshold is None:
        return "The error budget clears nothing yet."
    name = f"the {percent(budget.max_error)} error budget"
    if budget.max_cost is not None and (cost := result.get("expected_cost", 0)) > budget.max_cost:
        return f"Its expected cost of {cost:.3g} is above the {budget.max_cost:.3g} that {name} allows."
    return f"To be cleared under {name}, it must be {percent(budget.threshold)} likely."


def _why_risky(result: Result, policy: Policy) -> str:
    if "expected_cost" in result:
        cost = result["expected_cost"]
        return f"Its expected cost of {cost:.3g} is above the {policy.max_risk:g} that the policy allows."
    return f"The policy clears a case only if it is at most {percent(policy.max_risk)} likely to be wrong."


def _told(finding: re.Pattern[str], result: Result) -> str:
    """The last match, since users' own words are quoted earlier in an explanation."""
    return "".join(finding.findall(result["explanation"])[-1:])
