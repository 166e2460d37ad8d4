"""Judging a frame with a Hugging Face image classifier, whose labels the operator maps to verdicts."""

from io import BytesIO
from typing import Any

import torch
from PIL import Image
from transformers import pipeline

from aggregation.labels import Verdict, frame_label
from aggregation.text import quote
from verdicts.judges.base import JudgeError, public_name
from verdicts.judges.pretrained import best_device, loading


class ClassifierJudge:
    def __init__(self, model: str, labels: str) -> None:
        self.name = public_name(model)
        with loading(model):
            self.network: Any = pipeline(
                "image-classification", model, device=best_device(), dtype=torch.float32
            )
        self.known = [str(name) for name in self.network.model.config.id2label.values()]
        self.verdicts = _mapping(labels, self.known)

    def judge(self, jpeg: bytes) -> dict[str, Any]:
        """Labels that are not mapped count for UNCERTAIN."""
        chances = dict.fromkeys(Verdict, 0.0)
        for each in self.network(
            Image.open(BytesIO(jpeg)), top_k=len(self.known), function_to_apply="softmax"
        ):
            chances[self.verdicts.get(each["label"], Verdict.UNCERTAIN)] += each["score"]
        label = max(chances, key=chances.__getitem__)
        frame = {"label": label.value, "confidence": round(chances[label], 4)}
        return (
            frame
            if chances[Verdict.UNCERTAIN]
            else frame | {"score": round(chances[Verdict.AI_GENERATED], 4)}
        )


def _mapping(text: str, known: list[str]) -> dict[str, Verdict]:
    example = "as in 'artificial=AI_GENERATED,human=AUTHENTIC'"
    mapping = {}
    for pair in text.split(","):
        name, _, meaning = (part.strip() for part in pair.rpartition("="))
        if not name or (verdict := frame_label(meaning)) is None:
            raise JudgeError(f"The classifier's labels should be mapped {example}, not {quote(pair)}.")
        if name not in known:
            raise JudgeError(
                f"The classifier has no label {quote(name)}. Its labels are: {', '.join(known[:20])}."
            )
        mapping[name] = verdict
    if not {Verdict.AI_GENERATED, Verdict.AUTHENTIC} <= set(mapping.values()):
        raise JudgeError(f"The classifier needs a label for each side, {example}.")
    return mapping
