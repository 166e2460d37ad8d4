"""The fields that a table's columns can hold, and the headers that people give them."""

import re
import unicodedata
from functools import lru_cache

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
# A video's score the other way round. It takes the score's place, so a table has one or the other.
REAL_SCORE = "real_score"
COLUMN_CHOICES = FIELDS | {
    Kind.VIDEO: tuple(
        name
        for field in FIELDS[Kind.VIDEO]
        for name in ((field, REAL_SCORE) if field == "score" else (field,))
    )
}
SCORE_MEANINGS = {
    "score": "the chance that the frame is generated",
    REAL_SCORE: "the chance that the frame is real",
}

# A table needs one of these to say anything.
VOTING_FIELDS = {
    Kind.CLAIM: ("label", "entailment", "contradiction"),
    Kind.VIDEO: ("label", "score"),
    Kind.QUESTION: ("candidate", "answer"),
}
# A column named for the case or the judgment holds its text.
TEXT_FIELDS = frozenset({"claim", "video", "question", "evidence", "candidate"})

# The field of this name is a model's vote here, and the truth in many data sets.
TWO_FACED = {Kind.CLAIM: "label", Kind.VIDEO: "label", Kind.QUESTION: "answer"}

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


_PREDICTED = (
    r"pred|ypred|yhat|.*(?:prediction|predicted(?:label|class|answer)?|pred(?:label|class|answer))|"
    r"(?:label|answer)pred|(?:model|llm|generated)(?:label|answer|verdict|call)"
)
_CHANCE, _GENERATED = "(?:p|prob|proba|probability|score|logit)", "(?:(?:deep)?fake|ai|aigenerated|synthetic)"
_CHANCE_OF_FAKE = re.compile(f"{_CHANCE}{_GENERATED}|{_GENERATED}{_CHANCE}")
_CHANCE_OF_REAL = f"{_CHANCE}(?:real|authentic)|(?:real|authentic){_CHANCE}"
_REAL = re.compile("(?<!un)real(?!time)|(?<!in)authentic|genuine|human|bonafide|pristine|no[tn](?:ai|fake)")
_GENERATION = "(?:model|llm|generated)(?:output|response|completion|text)"
_SOMEONES_ANSWER = "(?!true|gold|ground|correct|expected|ref|right|target|has|is|no).+answer"
_PREDICTIONS = {
    Kind.CLAIM: re.compile(_PREDICTED),
    Kind.VIDEO: re.compile(f"{_PREDICTED}|{_CHANCE_OF_FAKE.pattern}|{_CHANCE_OF_REAL}"),
    Kind.QUESTION: re.compile(f"{_PREDICTED}|{_GENERATION}|{_SOMEONES_ANSWER}"),
}


def names_a_vote(kind: Kind, name: str) -> bool:
    """Whether a folded name says that a model's vote is under it."""
    return OTHER_NAMES[kind].get(name) == TWO_FACED[kind] or _PREDICTIONS[kind].fullmatch(name) is not None


def vote_named(kind: Kind, name: str) -> str | None:
    """The field that such a name holds, in a table with no other vote."""
    if kind is Kind.VIDEO and _CHANCE_OF_FAKE.fullmatch(name):
        return "score"
    if kind is Kind.QUESTION and re.fullmatch(_GENERATION, name):
        return "candidate"
    return TWO_FACED[kind] if re.fullmatch(_PREDICTED, name) else None


def is_chance_of_real(name: str) -> bool:
    """Whether a folded name leaves no doubt of it."""
    return re.fullmatch(_CHANCE_OF_REAL, name) is not None


@lru_cache(maxsize=1024)
def says_real(header: str) -> bool:
    return _REAL.search(fold(header)) is not None


def slot_of(field: str) -> str:
    """The judgment's field that a column fills."""
    return "score" if field == REAL_SCORE else field


def fold(header: str) -> str:
    """A header without its letter case, spacing, punctuation and unit."""
    return re.sub(r"[\W_]+", "", _UNIT.sub("", unicodedata.normalize("NFKC", header[:200]).casefold()))


def _by_synonym(kind: Kind) -> dict[str, str]:
    lists = [*_SHARED.items(), *_SYNONYMS[kind].items()]
    return {fold(name): field for field, names in lists for name in names.split(",")}


OWN_NAMES = {kind: {fold(field): field for field in FIELDS[kind]} for kind in Kind}
OTHER_NAMES = {kind: _by_synonym(kind) for kind in Kind}
KNOWN_NAMES = frozenset(name for names in (*OWN_NAMES.values(), *OTHER_NAMES.values()) for name in names)
