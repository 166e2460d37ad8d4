"""The kinds of case, their verdicts, and the names that people and models give to each label."""

import re
from enum import StrEnum


class Kind(StrEnum):
    CLAIM = "claim"
    VIDEO = "video"
    QUESTION = "question"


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

# A question has no fixed verdicts: any answer can be one.
VERDICTS: dict[Kind, tuple[str, ...]] = {
    Kind.CLAIM: tuple(label.value for label in VerdictLabel),
    Kind.VIDEO: tuple(label.value for label in Verdict),
    Kind.QUESTION: (),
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


def verdict_named(kind: Kind, name: str) -> str | None:
    """The verdict of a claim or a video that `name` stands for, if it stands for one."""
    if kind is Kind.CLAIM:
        label = nli_label(name)
        return VOTE_OF[label].value if label else None
    verdict = frame_label(name)
    return verdict.value if verdict else None
