"""The votes that a rubric calls for on an item: which are missing, and how a reply or a failure becomes one."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from aggregation.cases import Case, Vote
from aggregation.text import quote, shorten
from aggregation.wording import quoted
from verdicts.judges.base import JUDGED_BY, name_for
from verdicts.judges.endpoint_reply import Completion
from verdicts.judges.replies import is_cut_off
from verdicts.judges.rubric import Reading, Rubric, item_as_data

KEY_START = "rubric:"
_LONGEST_REASONING = 10_000


@dataclass(frozen=True)
class Ballot:
    """One model's vote on one item in one order, before it is cast."""

    rubric: Rubric
    model: str
    is_swapped: bool
    prompt: str
    # Why it cannot be asked.
    obstacle: str = ""

    @property
    def source(self) -> str:
        return f"{self.model} (swapped)" if self.is_swapped else self.model

    @property
    def key(self) -> str:
        return KEY_START + self.source

    @property
    def size(self) -> int:
        return len(self.rubric.system) + len(self.prompt)

    @cached_property
    def request(self) -> str:
        """Where a notebook keeps the reply."""
        return name_for(self.model, self.rubric.system, self.prompt, str(self.rubric.settings.max_tokens))

    @cached_property
    def _question(self) -> str:
        mirrored = json.dumps(self.rubric.mirrored if self.is_swapped else {}, sort_keys=True)
        return name_for(self.rubric.system, self.prompt, self.obstacle, mirrored)

    @property
    def _question_and_reading(self) -> str:
        """A reply that was unreadable is worth asking for again only with more room, or other aliases."""
        return name_for(self._question, json.dumps([self.rubric.settings.max_tokens, self.rubric.aliases]))

    def is_answered_by(self, vote: Vote) -> bool:
        """A sender's vote that has the same key is never replaced."""
        made = vote.metadata.get(JUDGED_BY)
        return not isinstance(made, dict) or made.get("question") in (
            self._question,
            self._question_and_reading,
        )

    def cast(self, reply: Completion) -> Vote:
        label, reasoning, fault = self._read(reply)
        if label and self.is_swapped:
            one, other = self.rubric.settings.compared_fields
            note = f"It saw {quoted(one)} and {quoted(other)} swapped, and said {quoted(label)}."
            label, reasoning = self.rubric.mirrored.get(label, label), f"{note}\n\n{reasoning}".strip()
        counts = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.tokens}
        return self._vote(
            {"question": self._question_and_reading if fault else self._question}
            | {name: count for name, count in counts.items() if count is not None},
            label=label,
            reasoning=shorten(reasoning, _LONGEST_REASONING),
            error=fault and f"Its reply does not count, since {fault}.",
        )

    def unasked(self) -> Vote:
        return self._vote({"question": self._question}, error=self.obstacle)

    def failed(self, cause: str) -> Vote:
        """It names no question, so it is asked for again."""
        return self._vote({}, error=cause)

    def _read(self, reply: Completion) -> Reading:
        if reply.refusal:
            return Reading("", reply.refusal, "it is a refusal")
        if is_cut_off(reply.finish_reason):
            # A label in such a reply may be a draft that the model was still thinking about.
            return Reading(
                "", reply.text, f"it was cut off at max_tokens, {self.rubric.settings.max_tokens:,}"
            )
        return self.rubric.read(reply.text, self.prompt)

    def _vote(self, made: dict[str, Any], **fields: Any) -> Vote:
        metadata = {JUDGED_BY: {"model": self.model} | made}
        return Vote(key=self.key, source=self.source, metadata=metadata, **fields)


def ballots_for(case: Case, rubric: Rubric) -> Iterator[Ballot]:
    compared, fields = rubric.settings.compared_fields, case.fields or {}
    obstacle = ""
    if not any(text.strip() for text in (case.text or "", *fields.values())):
        obstacle = "It was not asked, since the item has no text or fields to read."
    elif lacking := [name for name in compared if name not in fields]:
        obstacle = f"It was not asked, since the item has no field {quote(lacking[0])} to compare."
    orders = [(), compared] if compared else [()]
    prompts = ["" if obstacle else item_as_data(case, order) for order in orders]
    for model in rubric.settings.models:
        for order, prompt in zip(orders, prompts, strict=True):
            yield Ballot(rubric, model, bool(order), prompt, obstacle)


def missing_ballots(case: Case, rubric: Rubric) -> list[Ballot]:
    """Those with no vote yet, with one that failed, or with one that answered another instruction or text."""
    held = {vote.key: vote for vote in case.judgments if isinstance(vote, Vote)}
    return [
        ballot
        for ballot in ballots_for(case, rubric)
        if ballot.key not in held or not ballot.is_answered_by(held[ballot.key])
    ]


def with_votes(case: Case, votes: Iterable[Vote]) -> Case:
    """Each takes the place of the one with its key, or else comes last."""
    by_key = {each.key: each for each in (*case.judgments, *votes)}
    return replace(case, judgments=tuple(by_key.values()))
