"""Checking and restoring what a fact-checking desk added to an exported claim."""

from collections.abc import Sequence

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.formats.history import History
from verdicts.formats.write_ups import cited_keys
from verdicts.kinds import KINDS
from verdicts.models import Case, FactCheck


def check_fact_checking(case: values.Case, history: History) -> set[str]:
    """Gives the keys of the added sources that a result counts or leaves out."""
    is_used = history.sources or history.stances or history.fact_check
    if not KINDS[case.kind].is_fact_checked and (
        is_used or any(each.duplicate_of for each in history.reviews)
    ):
        raise InvalidInput.at(
            "", "has sources, stances, a duplicate or a write-up, which only a claim can have"
        )
    sent = {judgment.key for judgment in case.judgments}
    if taken := sent & history.sources.keys():
        raise InvalidInput.at("sources", f"has {quote(min(taken))}, which is the key of a passage too")
    if unknown := history.stances.keys() - sent - history.sources.keys():
        raise InvalidInput.at("stances", f"has {quote(min(unknown))}, which is the key of no passage")
    if sum(bool(each.duplicate_of) for each in history.reviews) > 1:
        raise InvalidInput.at("reviews", "should have at most one that marks a duplicate")
    if check := history.fact_check:
        for edition in check.editions:
            if edition.verdict not in case.kind.spec.labels.names:
                raise InvalidInput.at(
                    "fact_check.editions", f"has {quote(edition.verdict)}, which is no verdict"
                )
        for draft in (check.draft, *(edition.write_up for edition in check.editions)):
            if cited_keys(draft.body) != [citation.key for citation in draft.citations]:
                raise InvalidInput.at(
                    "fact_check", "has a write-up whose citations are not those of its body"
                )
    return {key for key, source in history.sources.items() if source.suggestion or key in history.stances}


def restore_fact_checks(restored: Sequence[tuple[Case, History]]) -> None:
    """Each keeps its token, so a project that is restored under the same slug keeps its public addresses."""
    checks = []
    for case, history in restored:
        if past := history.fact_check:
            check = FactCheck(case=case, **past.model_dump(mode="json", exclude={"editions"}))
            for edition in past.editions:
                check.add_edition(edition.model_dump(mode="json"))
            checks.append(check)
    FactCheck.objects.bulk_create(checks)
