"""The fields that a table's columns can hold, and the headers that people give them."""

import re
import unicodedata

from aggregation.labels import Kind

METADATA = "metadata"

_CASE_FIELDS = {
    Kind.CLAIM: "id claim gold",
    Kind.VIDEO: "id video media_url gold",
    Kind.QUESTION: "id question gold answer_type",
}
_JUDGMENT_FIELDS = {
    Kind.CLAIM: "evidence label confidence entailment neutral contradiction source url published_at key",
    Kind.VIDEO: "index time label confidence score source indicators recommendations reasoning image_url error key",
    Kind.QUESTION: "candidate answer score tokens source created_at finish_reason key",
}
CASE_FIELDS = {kind: tuple(names.split()) for kind, names in _CASE_FIELDS.items()}
FIELDS = {kind: CASE_FIELDS[kind] + tuple(names.split()) for kind, names in _JUDGMENT_FIELDS.items()}

# A table needs one of these to say anything.
VOTING_FIELDS = {
    Kind.CLAIM: ("label", "entailment", "contradiction"),
    Kind.VIDEO: ("label", "score"),
    Kind.QUESTION: ("candidate", "answer"),
}
# A column named for the case or the judgment holds its text.
TEXT_FIELDS = frozenset({"claim", "video", "question", "evidence", "candidate"})

_SHARED = {
    "id": "case id, case, item id, doc id, example id",
    "gold": "gold label, gold verdict, ground truth, truth, true label, expected",
    "source": "source name, model, model name",
    "key": "judgment key, judgment id",
}
_LABELLED = {
    "label": "prediction, predicted label, pred, verdict",
    "confidence": "conf, confidence score, confidence pct, confidence percent",
}
_SYNONYMS = {
    Kind.CLAIM: _LABELLED
    | {
        "id": "claim id",
        "claim": "claim text, statement, hypothesis",
        "evidence": "evidence text, passage, premise, snippet",
        "label": "nli label, nli, stance, prediction, predicted label, pred, verdict",
        "entailment": "entailment score, entailment prob, p entailment, scores entailment",
        "neutral": "neutral score, neutral prob, p neutral, scores neutral",
        "contradiction": "contradiction score, contradiction prob, p contradiction, scores contradiction",
        "source": "publisher",
        "url": "link, source url, evidence url",
        "published_at": "published, published date, publication date, date published, published on, date",
        "key": "evidence id",
    },
    Kind.VIDEO: _LABELLED
    | {
        "id": "video id, clip id",
        "video": "video title, video name, title, clip",
        "media_url": "video url",
        "index": "frame, frame index, frame number, frame no, frame idx",
        "time": "timestamp, seconds, time s, time sec, time seconds, frame time",
        "score": "ai score, fake score, ai probability, fake probability, p fake",
        "source": "detector",
        "indicators": "indicator",
        "recommendations": "recommendation",
        "reasoning": "reason, explanation",
        "image_url": "frame url, image",
    },
    Kind.QUESTION: {
        "id": "question id, problem id, prompt id, qid",
        "question": "question text, prompt, problem",
        "gold": "gold answer, correct answer, expected answer, reference answer, target",
        "candidate": "candidates, candidate text, completion, response, output, generation",
        "answer": "final answer, extracted answer, predicted answer, model answer, prediction",
        "score": "reward",
        "tokens": "token count, num tokens, n tokens, completion tokens",
        "created_at": "created",
        "finish_reason": "stop reason",
        "key": "candidate id",
    },
}
_UNIT = re.compile(r"[(\[]\s*(?:%|0\s*[-–]\s*1(?:00)?|s|sec|seconds|utc|optional|required)\s*[)\]]")


def fold(header: str) -> str:
    """A header without its letter case, spacing, punctuation and unit."""
    return re.sub(r"[\W_]+", "", _UNIT.sub("", unicodedata.normalize("NFKC", header[:200]).casefold()))


def _by_synonym(kind: Kind) -> dict[str, str]:
    lists = [*_SHARED.items(), *_SYNONYMS[kind].items()]
    return {fold(name): field for field, names in lists for name in names.split(",")}


OWN_NAMES = {kind: {fold(field): field for field in FIELDS[kind]} for kind in Kind}
OTHER_NAMES = {kind: _by_synonym(kind) for kind in Kind}
KNOWN_NAMES = frozenset(name for names in (*OWN_NAMES.values(), *OTHER_NAMES.values()) for name in names)
