"""Judging passages against claims with a cross-encoder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from aggregation.cases import Evidence
from aggregation.errors import InvalidInput
from aggregation.labels import NLILabel
from aggregation.parsing.scores import read_label, top_score
from verdicts.judges.base import JUDGED_BY, JudgeError, public_name
from verdicts.judges.pretrained import best_device, loading

# Of a window, so that a sentence on its edge is whole in the next one.
_OVERLAP = 0.25
_LONGEST_INPUT = 8_192
# A CPU gains little from large batches, and pays for their padding.
_TOKENS_A_BATCH = {"cpu": 1_024, "mps": 4_096, "cuda": 16_384}


class NliJudge:
    def __init__(self, model: str) -> None:
        self.name, self.device = public_name(model), best_device()
        with loading(model):
            config = AutoConfig.from_pretrained(model)
            self.labels = _labels(self.name, config.id2label)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(model)
            network = AutoModelForSequenceClassification.from_pretrained(model, dtype=torch.float32)
        self.network = network.to(self.device).eval()
        positions = getattr(config, "max_position_embeddings", 512)
        # RoBERTa's 514 positions hold 512 tokens.
        self.max_tokens = min(self.tokenizer.model_max_length, positions - positions % 8, _LONGEST_INPUT)

    def check_claim(self, claim: str) -> None:
        if (tokens := self._length(claim)) > self.max_tokens // 2:
            raise JudgeError(
                f"The claim has {tokens:,} tokens, and {self.name} can take {self.max_tokens // 2}. "
                "Split it into single claims."
            )

    def judge(
        self, pairs: Sequence[tuple[str, Evidence]], progress: Callable[[float], None] = lambda _: None
    ) -> list[Evidence]:
        """Each pair is a claim that has passed `check_claim`, and a passage. Gives the passages with their scores."""
        windows = [self._windows(item.text, claim) for claim, item in pairs]
        scores = iter(self._scores([window for own in windows for window in own], progress))
        return [
            self._filled(item, [next(scores) for _ in own])
            for (_, item), own in zip(pairs, windows, strict=True)
        ]

    def _length(self, text: str) -> int:
        return len(self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _windows(self, passage: str, claim: str) -> list[dict[str, list[int]]]:
        room = self.max_tokens - self._length(claim) - self.tokenizer.num_special_tokens_to_add(pair=True)
        spans = self.tokenizer(passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)[
            "offset_mapping"
        ]
        pieces = [passage]
        if len(spans) > room:
            # A piece that starts inside a word can take a few more tokens than it did in the whole.
            size = room - 8
            starts = [*range(0, len(spans) - size, int(size * (1 - _OVERLAP))), len(spans) - size]
            pieces = [passage[spans[start][0] : spans[start + size - 1][1]] for start in starts]
        return [
            dict(self.tokenizer(piece, claim, truncation="only_first", max_length=self.max_tokens))
            for piece in pieces
        ]

    def _scores(
        self, windows: list[dict[str, list[int]]], progress: Callable[[float], None]
    ) -> list[dict[NLILabel, float]]:
        found: dict[int, dict[NLILabel, float]] = {}
        for batch in self._batches([len(window["input_ids"]) for window in windows]):
            inputs = self.tokenizer.pad([windows[place] for place in batch], return_tensors="pt")
            with torch.inference_mode():
                chances = self.network(**inputs.to(self.device)).logits.softmax(-1).tolist()
            for place, row in zip(batch, chances, strict=True):
                found[place] = {
                    label: round(chance, 4) for label, chance in zip(self.labels, row, strict=True)
                }
            progress(len(found) / len(windows))
        return [found[place] for place in range(len(windows))]

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        """The places of windows of about one length."""
        places = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        start = 0
        while start < len(places):
            size = max(_TOKENS_A_BATCH[self.device] // lengths[places[start]], 1)
            yield places[start : start + size]
            start += size

    def _filled(self, item: Evidence, windows: list[dict[NLILabel, float]]) -> Evidence:
        """A long passage casts one vote: most of it is off the point, so that of its least neutral window."""
        chosen = min(windows, key=lambda scores: scores.get(NLILabel.NEUTRAL, 0.0))
        scores = {label.value: chosen[label] for label in NLILabel if label in chosen}
        label, confidence = top_score(scores)
        made = {"model": self.name} | ({"windows": len(windows)} if len(windows) > 1 else {})
        return replace(
            item,
            label=label,
            confidence=confidence,
            scores=scores,
            metadata=item.metadata | {JUDGED_BY: made},
        )


def _labels(model: str, names: dict[int, str]) -> list[NLILabel]:
    """Popular models use three different orders, so none is assumed."""
    in_order = [str(names[place]) for place in sorted(names)]
    try:
        labels = [read_label(name, None) for name in in_order]
    except InvalidInput:
        labels = []
    if NLILabel.ENTAILMENT not in labels or len(labels) < 2 or len(set(labels)) < len(labels):
        raise JudgeError(
            f"The model '{model}' has the labels {', '.join(in_order[:5])}, which do not say which is entailment, "
            "neutral and contradiction. Use an NLI model, with those names in the id2label of its config.json."
        )
    return labels
