"""A lead publishes a write-up, corrects it or withdraws it. Nothing else changes what was published."""

from urllib.parse import urljoin

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from aggregation.errors import InvalidInput, checked
from verdicts.formats.fact_checks import Draft, Edition
from verdicts.models import Case, EventKind, FactCheck, Project, Review, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.fact_checking.write_ups import cites_what_is_gone, fact_check_of, open_for_writing
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import locked

_WHAT_READERS_READ = {"claim", "verdict", "rating", "write_up"}


def editions_of(check: FactCheck) -> list[Edition]:
    return [Edition(**each) for each in check.editions]


def public_path(project: Project, check: FactCheck) -> str | None:
    """None unless its latest edition is on the desk's own page, and the operator allows such pages."""
    is_here = settings.PUBLIC_PAGES and check.editions and not check.editions[-1]["url"]
    return reverse("public-fact-check", args=[project.slug, check.token]) if is_here else None


def has_had_a_public_page(check: FactCheck) -> bool:
    """Readers may still hold its address, wherever the fact-check has moved since."""
    return settings.PUBLIC_PAGES and any(not edition["url"] for edition in check.editions)


def address_of(project: Project, check: FactCheck, origin: str) -> str | None:
    """Where readers find it. `origin` is any address on the desk."""
    if path := public_path(project, check):
        return urljoin(origin, path)
    return (check.editions[-1]["url"] or None) if check.editions else None


def obstacle_to_publishing(case: Case) -> str | None:
    if not case.text.strip():
        return "this claim has no text to publish"
    if case.status != Status.REVIEWED:
        return "only a claim that a person has decided, and that is not back in review, can be published"
    return None


@transaction.atomic
def publish(
    *,
    case: Case,
    by: User,
    url: str | None = None,
    note: str = "",
    version: int | None = None,
    last_review: int | None = None,
) -> FactCheck:
    """Publish the draft with the decision that stands. Doing so again, with nothing new, changes nothing.

    `url` is the newsroom's own article, or empty for the desk's public page; None keeps the one it has.
    """
    case = locked(case)
    check = open_for_writing(case, by, version)
    review, last = _decision(case, last_review), next(reversed(editions_of(check)), None)
    fields = {"at": timezone.now(), "by": str(by), "claim": case.text, "write_up": _finished(case, check)}
    fields |= {"verdict": review.verdict, "rating": review.rating}
    edition = checked(Edition, fields | {"url": (last.url if last else "") if url is None else url.strip()})
    if not edition.url and not settings.PUBLIC_PAGES:
        raise InvalidInput.at("url", "is required, since this desk has no public pages of its own")
    is_a_correction = last is not None and (
        last.is_withdrawal
        or any(getattr(last, name) != getattr(edition, name) for name in _WHAT_READERS_READ)
    )
    if is_a_correction:
        edition.note = required_text(note, "note", "tell readers what has changed")
    elif last and last.url == edition.url:
        return check
    _add(case, check, edition, EventKind.CORRECTED if is_a_correction else EventKind.PUBLISHED, by)
    return check


@transaction.atomic
def withdraw(*, case: Case, by: User, note: str) -> FactCheck:
    """Whatever has become of the case. A public page then shows only the claim and this note."""
    case = locked(case)
    check = fact_check_of(case)
    if not check.is_published:
        raise Conflict.at("", "this claim has no published fact-check", case=case.external_id)
    note = required_text(note, "note", "tell readers why it is withdrawn")
    changes = {"at": timezone.now(), "by": str(by), "note": note, "is_withdrawal": True}
    _add(case, check, editions_of(check)[-1].model_copy(update=changes), EventKind.WITHDRAWN, by)
    return check


def _decision(case: Case, last_review: int | None) -> Review:
    if (obstacle := obstacle_to_publishing(case)) or case.review is None:
        raise Conflict.at("", obstacle or "", case=case.external_id)
    if last_review is not None and case.review.pk > last_review:
        raise Conflict.at(
            "last_review", "the claim has been decided again since you opened it", case=case.external_id
        )
    return case.review


def _finished(case: Case, check: FactCheck) -> Draft:
    draft = Draft(**check.draft)
    if not draft.body.strip():
        raise InvalidInput.at("body", "is required: write the fact-check up before you publish it")
    refuse_stale_citations(case, draft)
    return draft


def refuse_stale_citations(case: Case, draft: Draft) -> None:
    if cites_what_is_gone(case, draft):
        raise Conflict.at(
            "body", "cites a passage that has since been replaced; save it, and check its sources"
        )


def _add(case: Case, check: FactCheck, edition: Edition, kind: EventKind, by: User) -> None:
    check.add_edition(edition.model_dump(mode="json"))
    check.save()
    record([case], kind, by=by, note=edition.note, url=edition.url)
