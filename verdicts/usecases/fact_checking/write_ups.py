"""Drafting a claim's write-up."""

from typing import Any, cast

from django.db import transaction

from aggregation import cases as values
from aggregation.errors import InvalidInput, checked
from aggregation.text import quote, shorten
from verdicts.formats.fact_checks import Citation, Draft, is_citable_address
from verdicts.formats.write_ups import cited_keys
from verdicts.models import Case, EventKind, Evidence, FactCheck, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.fact_checking.sources import require_claims
from verdicts.usecases.review.blindness import Sight
from verdicts.usecases.store.analysts_evidence import passage_of, sources_of
from verdicts.usecases.store.events import record
from verdicts.usecases.store.locked_update import locked

MAX_CITATIONS = 200
_MAX_EXCERPT = 600


def fact_check_of(case: Case) -> FactCheck:
    """One that is not stored yet, if nobody has begun it."""
    return FactCheck.objects.filter(case=case).first() or FactCheck(case=case)


def is_hidden(case: Case, sight: Sight) -> bool:
    """A write-up tells its verdict, so it is kept from an auditor and from whoever has yet to review second."""
    waiting = [case.first_review] if case.first_review else []
    return sight.hides_verdict(case) or bool(sight.unseen_reviews(case, waiting))


def open_for_writing(case: Case, by: User, version: int | None) -> FactCheck:
    """The caller holds the case's lock. `version` is the draft's as they saw it."""
    require_claims(case.project)
    if is_hidden(case, Sight(by)):
        raise Conflict.at(
            "", "the write-up is hidden until this claim's review is done", case=case.external_id
        )
    check = fact_check_of(case)
    if version not in (None, check.version):
        raise Conflict.at(
            "version", "someone has changed the write-up since you opened it", case=case.external_id
        )
    return check


@transaction.atomic
def save_draft(*, case: Case, by: User, version: int | None = None, **fields: Any) -> FactCheck:
    """`fields` are a `Draft`'s. What is published stays as it is until a lead publishes this as a correction."""
    case = locked(case)
    check = open_for_writing(case, by, version)
    draft = checked(Draft, fields)
    draft.citations = _citations(case, cited_keys(draft.body))
    if draft != Draft(**check.draft):
        check.draft, check.version = draft.model_dump(mode="json"), check.version + 1
        check.save()
        record([case], EventKind.DRAFTED, by=by)
    return check


def _citations(case: Case, keys: list[str]) -> list[Citation]:
    if len(keys) > MAX_CITATIONS:
        raise InvalidInput.at("body", f"cites {len(keys):,} passages, and the limit is {MAX_CITATIONS}")
    passages = _passages(case, keys)
    for key in keys:
        if key not in passages:
            raise InvalidInput.at("body", f"cites {quote(key)}, and this claim has no such passage")
    return [_citation(passages[key]) for key in keys]


def cites_what_is_gone(case: Case, draft: Draft) -> bool:
    """A key is often only a position, so after a replace it can name another passage."""
    passages = _passages(case, [each.key for each in draft.citations])
    return any(each.key not in passages or _citation(passages[each.key]) != each for each in draft.citations)


def _passages(case: Case, keys: list[str]) -> dict[str, values.Evidence]:
    sent = {
        row.key: cast(values.Evidence, row.value)
        for row in Evidence.objects.current().filter(case=case, key__in=keys)
    }
    return sent | {key: passage_of(key, source) for key, source in sources_of(case).items()}


def _citation(passage: values.Evidence) -> Citation:
    # A passage from the library has the address of a page behind the sign-in.
    is_public = is_citable_address(passage.url) and not {"document", "passage"} <= passage.metadata.keys()
    return Citation(
        key=passage.key,
        source=passage.source,
        url=passage.url if is_public else "",
        text=shorten(passage.text, _MAX_EXCERPT),
    )
