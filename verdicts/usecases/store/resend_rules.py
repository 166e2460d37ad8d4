"""The rules for sending a case again, applied in memory to what is stored."""

import dataclasses
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from django.utils import timezone

from aggregation import cases as values
from aggregation.errors import InvalidInput, Problem
from aggregation.limits import MAX_JUDGMENTS
from aggregation.parsing.case import usual_key
from aggregation.text import quote
from verdicts.judges.base import JUDGED_BY
from verdicts.kinds import KINDS
from verdicts.models import Case, Project
from verdicts.usecases.errors import Conflict
from verdicts.usecases.store.analysts_evidence import SOURCES, carry_stances, set_aside_after_rewording

_HOW_TO_RESEND = (
    "A case that is sent again can add judgments under new keys ({usual_key}) "
    "and update gold and metadata. To make it exactly what you send, use replace."
)
# The fields beside the judgments, with what they hold when they were never sent.
CASE_FIELDS: dict[str, Any] = {
    "text": "",
    "gold": "",
    "answer_type": "auto",
    "media_url": "",
    "metadata": {},
    "fields": {},
}
# What a reviewer reads.
WORDING = {"text", "fields"}
_AFFECT_THE_RESULT = {"gold", "answer_type"}


class Effect(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REPLACED = "replaced"


@dataclass(slots=True)
class Held:
    """A judgment in a case. `row` is None until it has been stored."""

    value: values.Judgment
    position: int
    added_in: int
    row: int | None = None
    replaced_in: int | None = None


class Post(NamedTuple):
    """What one sent case did."""

    case: Case
    outcome: Effect
    revision: int
    judgments: Counter[Effect]
    previous: dict[str, Any]


@lru_cache(maxsize=1024)
def _all_added(judgments: int) -> Counter[Effect]:
    """Posts share these, and only read them."""
    return Counter({Effect.ADDED: judgments})


def _fills(stored: values.Judgment, sent: values.Judgment) -> bool:
    """Whether the stored passage is the one that was sent, as a judge has since filled it in."""
    if not isinstance(stored, values.Evidence) or not isinstance(sent, values.Evidence) or sent.label:
        return False
    if JUDGED_BY not in stored.metadata:
        return False
    metadata = sent.metadata | {JUDGED_BY: stored.metadata[JUDGED_BY]}
    filled = {"label": stored.label, "confidence": stored.confidence, "scores": stored.scores}
    return stored == dataclasses.replace(sent, metadata=metadata, **filled)  # type: ignore[arg-type]


@dataclass(slots=True)
class CaseUpdate:
    """A case with the posts of one request applied. `current` has at least the keys that they name."""

    case: Case
    current: dict[str, Held] = field(default_factory=dict)
    added: list[Held] = field(default_factory=list)
    replaced: list[Held] = field(default_factory=list)
    has_new_gold: bool = False
    has_new_text: bool = False
    # How a conflict names the place of what is here.
    whereabouts: str = "already stored"

    @classmethod
    def new(cls, project: Project, external_id: str) -> Self:
        return cls(Case.blank(project.pk, external_id))

    def post(self, sent: values.Case, *, replace: bool) -> Post:
        """A post that is refused changes nothing."""
        is_new = self.case.revision == 0
        if is_new and not sent.is_unjudged:
            return self._begin(sent)
        is_unjudged = bool(sent.unjudged_evidence) or (not sent.judgments and (is_new or replace))
        if is_unjudged:
            self._require_text(sent, replace=replace)
        if added := self.case.edits.get(SOURCES):
            self._refuse_keys_of_sources(sent, added)
        if not is_new and not replace:
            self._refuse_conflicts(sent)
            self._refuse_too_many(sent)
        previous = self._take_fields(sent, replace=replace)
        self.has_new_gold |= "gold" in previous
        self.has_new_text |= "text" in previous
        if previous.get("text"):
            set_aside_after_rewording(self.case)
        revision = self.case.revision + 1
        counts = self._replace(sent, revision) if replace else self._append(sent, revision)
        judgments_differ = bool(counts[Effect.ADDED] or counts[Effect.REPLACED])
        # Another text leaves the result as it is, but a reviewer who read the old one has to look again.
        is_reworded = any(previous[name] or self.case.was_reviewed for name in previous.keys() & WORDING)
        has_lost_its_gold = "gold" in previous and not self.case.gold
        if judgments_differ or is_reworded or has_lost_its_gold or "answer_type" in previous:
            self.case.leave_sign_off()
        if is_new or judgments_differ or previous.keys() & _AFFECT_THE_RESULT or is_reworded:
            self.case.revision = revision
            # Where the sender has given the judgments after all, the judge finds nothing to do and hands it on.
            if is_unjudged or self.case.awaits_judge:
                self.case.judge_due_at = timezone.now()
        if is_new:
            return Post(self.case, Effect.ADDED, revision, counts, {})
        changed = Effect.REPLACED if replace else Effect.UPDATED
        outcome = changed if judgments_differ or previous else Effect.UNCHANGED
        return Post(self.case, outcome, self.case.revision, counts, previous)

    def _begin(self, sent: values.Case) -> Post:
        """What `post` comes to for a new case that has its judgments. Nearly every post is one, and none is refused."""
        case = self.case
        for name in CASE_FIELDS:
            if value := getattr(sent, name):
                setattr(case, name, value)
        case.revision, case.judgment_count = 1, len(sent.judgments)
        self.added = [Held(each, place, 1) for place, each in enumerate(sent.judgments)]
        self.current = {held.value.key: held for held in self.added}
        return Post(case, Effect.ADDED, 1, _all_added(case.judgment_count), {})

    def _require_text(self, sent: values.Case, *, replace: bool) -> None:
        kept = () if replace else (self.case.text, *self.case.fields.values())
        texts = (sent.text or "", *(sent.fields or {}).values(), *kept)
        if not KINDS[sent.kind].has_media and not any(text.strip() for text in texts):
            reader = "a reviewer or the judge" if KINDS[sent.kind].is_fact_checked else "the judge"
            raise InvalidInput.at("text", f"is required: {reader} has to read the {sent.kind}", case=sent.id)

    def _refuse_conflicts(self, sent: values.Case) -> None:
        places = [("text", "text")] if sent.text and self.case.text and sent.text != self.case.text else []
        for name, text in (sent.fields or {}).items():
            if self.case.fields.get(name, text) != text:
                places.append((f"fields.{name}", f"field {quote(name)}"))
        for position, judgment in enumerate(sent.judgments):
            if (
                (held := self.current.get(judgment.key))
                and held.value != judgment
                and not _fills(held.value, judgment)
            ):
                places.append((f"{sent.kind.spec.list_name}[{position}]", f"key {quote(judgment.key)}"))
        if places:
            advice = _HOW_TO_RESEND.format(usual_key=usual_key(sent.kind))
            raise Conflict(
                Problem(path, f"{what} is {self.whereabouts} with other content. {advice}", sent.id)
                for path, what in places
            )

    def _refuse_keys_of_sources(self, sent: values.Case, added: Container[str]) -> None:
        for position, judgment in enumerate(sent.judgments):
            if judgment.key in added:
                message = f"key {quote(judgment.key)} names a source that an analyst added; use another"
                raise Conflict.at(f"{sent.kind.spec.list_name}[{position}]", message, case=sent.id)

    def _refuse_too_many(self, sent: values.Case) -> None:
        total = self.case.judgment_count + sum(each.key not in self.current for each in sent.judgments)
        if total > MAX_JUDGMENTS:
            message = f"would bring the case to {total:,} judgments, and the limit is {MAX_JUDGMENTS:,}"
            raise InvalidInput.at(sent.kind.spec.list_name, message, case=sent.id)

    def _take_fields(self, sent: values.Case, *, replace: bool) -> dict[str, Any]:
        """Gives the old value of each field that changed."""
        previous = {}
        for name, unset in CASE_FIELDS.items():
            value, stored = getattr(sent, name) or unset, getattr(self.case, name)
            if name == "fields" and not replace:
                value = stored | value
            was_sent = getattr(sent, name) not in (None, "")
            if (replace or was_sent) and value != stored:
                previous[name] = stored
                setattr(self.case, name, value)
        return previous

    def _append(self, sent: values.Case, revision: int) -> Counter[Effect]:
        new = [judgment for judgment in sent.judgments if judgment.key not in self.current]
        held = {
            each.key: Held(each, place, revision) for place, each in enumerate(new, self.case.judgment_count)
        }
        self.current |= held
        self.added += held.values()
        self.case.judgment_count += len(new)
        return Counter({Effect.ADDED: len(new), Effect.UNCHANGED: len(sent.judgments) - len(new)})

    def _replace(self, sent: values.Case, revision: int) -> Counter[Effect]:
        old, self.current = self.current, {}
        counts: Counter[Effect] = Counter()
        for position, judgment in enumerate(sent.judgments):
            held = old.get(judgment.key)
            if held and held.value == judgment and held.position == position:
                self.current[judgment.key] = old.pop(judgment.key)
                counts[Effect.UNCHANGED] += 1
            else:
                self._add(Held(judgment, position, revision))
                counts[Effect.ADDED] += held is None
        for held in old.values():
            held.replaced_in = revision
            self.case.edits.get("left_out", {}).pop(held.value.key, None)
        carry_stances(self.case, (held.value for held in old.values()), sent.judgments)
        self.replaced += old.values()
        counts[Effect.REPLACED] = len(old)
        self.case.judgment_count = len(sent.judgments)
        return counts

    def _add(self, held: Held) -> None:
        self.current[held.value.key] = held
        self.added.append(held)
