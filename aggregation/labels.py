"""The kinds of case, their verdicts, and the names that people and models give to each label."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from aggregation.errors import InvalidInput
from aggregation.text import quote

if TYPE_CHECKING:
    from aggregation.kinds.spec import KindSpec


class Kind(StrEnum):
    CLAIM = "claim"
    VIDEO = "video"
    QUESTION = "question"
    ITEM = "item"

    @cached_property
    def spec(self) -> "KindSpec":
        """Found by name, since a kind is built from parts that themselves ask kinds."""
        spec: KindSpec = import_module(f"aggregation.kinds.{self}s").SPEC
        return spec


@dataclass(frozen=True)
class Labels:
    """The verdicts that a case can get, in the order that settles ties. Without names, they are not fixed."""

    names: tuple[str, ...] = ()
    # The label that a name stands for, if it stands for one.
    named: Callable[[str], str | None] = lambda _: None
    # The one that says that the judgments do not settle the case.
    undecided: str | None = None
    # A label as a page says it.
    spoken: Callable[[str], str] = str

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def read(self, written: str, path: str, advice: str = "") -> str:
        if (label := self.named(written)) is None:
            known = f"one of {', '.join(self)}" if self else "a label"
            raise InvalidInput.at(path, f"should be {known}, not {quote(written)}{advice}")
        return label


class NLILabel(StrEnum):
    """What a passage says about a claim."""

    ENTAILMENT = "entailment"
    CONTRADICTION = "contradiction"
    NEUTRAL = "neutral"


class VerdictLabel(StrEnum):
    """The verdict on a claim."""

    SUPPORTED = "SUPPORTED"
    REFUTED = "REFUTED"
    UNCERTAIN = "UNCERTAIN"


class Verdict(StrEnum):
    """The verdict on a frame or a video, in the order that settles ties."""

    AI_GENERATED = "AI_GENERATED"
    AUTHENTIC = "AUTHENTIC"
    UNCERTAIN = "UNCERTAIN"


VOTE_OF = {
    NLILabel.ENTAILMENT: VerdictLabel.SUPPORTED,
    NLILabel.CONTRADICTION: VerdictLabel.REFUTED,
    NLILabel.NEUTRAL: VerdictLabel.UNCERTAIN,
}

_UNSURE = "uncertain, unsure, unknown, unclear, inconclusive, undetermined"
_NLI_NAMES = {
    NLILabel.ENTAILMENT: "entailment, entail, entails, entailed, support, supports, supported, supporting, true",
    NLILabel.CONTRADICTION: "contradiction, contradict, contradicts, contradicted, contradictory, "
    "refute, refutes, refuted, refuting, false",
    NLILabel.NEUTRAL: "neutral, not enough info, not enough information, not enough evidence, nei, no info, "
    f"unrelated, irrelevant, unverifiable, {_UNSURE}",
}
_FRAME_NAMES = {
    Verdict.AI_GENERATED: "ai generated, ai, generated, fake, deepfake, synthetic, artificial",
    Verdict.AUTHENTIC: "authentic, real, genuine, human, natural, not ai generated, not ai",
    Verdict.UNCERTAIN: _UNSURE,
}
_SEPARATORS = re.compile(r"[\s_-]+")


def _fold(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


_NLI_LABELS = {_fold(name): label for label, names in _NLI_NAMES.items() for name in names.split(",")}
_FRAME_LABELS = {_fold(name): label for label, names in _FRAME_NAMES.items() for name in names.split(",")}


def nli_label(name: str) -> NLILabel | None:
    return _NLI_LABELS.get(name) or _NLI_LABELS.get(_fold(name))


def frame_label(name: str) -> Verdict | None:
    return _FRAME_LABELS.get(name) or _FRAME_LABELS.get(_fold(name))


def _claim_verdict(name: str) -> str | None:
    return VOTE_OF[label].value if (label := nli_label(name)) else None


def _video_verdict(name: str) -> str | None:
    return verdict.value if (verdict := frame_label(name)) else None


def spoken(verdict: str) -> str:
    return "AI-generated" if verdict == Verdict.AI_GENERATED else verdict.replace("_", " ").capitalize()


CLAIM_LABELS = Labels(tuple(map(str, VerdictLabel)), _claim_verdict, str(VerdictLabel.UNCERTAIN), spoken)
VIDEO_LABELS = Labels(tuple(map(str, Verdict)), _video_verdict, str(Verdict.UNCERTAIN), spoken)
