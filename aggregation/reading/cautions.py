"""What a file's sound cases show that its sender may not have meant. It is told once the file has been read."""

from dataclasses import dataclass, field
from functools import lru_cache

from aggregation.cases import Case, Evidence, Frame, Judgment
from aggregation.kinds.columns import fold
from aggregation.kinds.video_segments import source_key
from aggregation.labels import Kind
from aggregation.text import quote
from aggregation.voting.mismatches import is_mismatched

_MAX_SOURCES = 10_000


@dataclass
class _Sightings:
    count: int = 0
    first_line: int = 0

    def add(self, count: int, line: int) -> None:
        self.first_line = self.first_line if self.count else line
        self.count += count

    def __str__(self) -> str:
        if self.count == 1:
            return f"In 1 judgment (in the case on line {self.first_line})"
        return f"In {self.count:,} judgments (the first in the case on line {self.first_line})"


@dataclass
class Cautions:
    _mismatched: _Sightings = field(default_factory=_Sightings)
    _unused: _Sightings = field(default_factory=_Sightings)
    _has_frames: bool = False
    _rival: str = ""
    _sources: set[str] = field(default_factory=set)

    def see(self, case: Case, line: int) -> None:
        if case.kind.spec.labels:
            # Only fixed labels come with scores that could contradict them.
            self._mismatched.add(sum(map(is_mismatched, case.judgments)), line)
            self._unused.add(sum(map(_has_unused_score, case.judgments)), line)
        self._has_frames |= bool(case.kind.spec.columns.chances)
        if len(self._sources) < _MAX_SOURCES:
            self._sources.update([each.source for each in case.judgments])

    def see_fields(self, case: Case, line: int) -> None:
        """For JSON. A table is asked about such a column before it is read."""
        first = case.judgments[0] if case.judgments else None
        if self._rival or first is None or not getattr(first, vote := case.kind.spec.columns.two_faced):
            return
        if name := next((name for name in first.metadata if _names_a_vote(case.kind, name)), None):
            self._rival = (
                f"The field {quote(name)} (first in the case on line {line}) was kept as metadata, and {vote} "
                f"was counted. If {vote} is the truth, it belongs in the case's gold."
            )

    def notes(self) -> list[str]:
        notes = [self._rival] if self._rival else []
        if self._mismatched.count:
            notes.append(
                f"{self._mismatched} the label contradicts the scores beside it, and the label was used. "
                "If the labels are the truth, they belong in gold. To let the scores decide, "
                "set the score-as option to vote."
            )
        if self._unused.count:
            choices = "confidence or vote" if self._has_frames else "confidence"
            notes.append(
                f"{self._unused} the score beside the label was not used, so the label counts with a "
                f"confidence of 100%. To use it, set the score-as option to {choices}."
            )
        return notes + self._spellings()

    def _spellings(self) -> list[str]:
        first: dict[str, str] = {}
        for source in sorted(self._sources):
            if (other := first.setdefault(source_key(source), source)) != source:
                return [
                    f"The sources {quote(other)} and {quote(source)} differ only in letter case, Unicode form "
                    "or outer spaces. Source weights and fitted models tell them apart."
                ]
        return []


@lru_cache(maxsize=1024)
def _names_a_vote(kind: Kind, name: str) -> bool:
    return kind.spec.columns.names_a_vote(fold(name))


def _has_unused_score(judgment: Judgment) -> bool:
    if isinstance(judgment, Frame):
        return judgment.confidence is None and judgment.score is not None and not judgment.error
    if isinstance(judgment, Evidence) and judgment.label and judgment.confidence is None:
        return type(judgment.metadata.get("score")) in (int, float)
    return False
