"""Invented detector output for videos that do not exist."""

from typing import Any

# A character of a track is one frame: a digit is its score in tenths, ? is unsure, and x is a failure.
_SECONDS_APART = 0.5
_SIGNS = {
    "texture-model": ["skin too smooth", "repeating background"],
    "motion-model": ["edges shimmer between frames"],
    "lighting-model": ["shadows disagree with the light"],
}


def _frame(source: str, index: int, mark: str) -> dict[str, Any]:
    frame: dict[str, Any] = {"source": source, "index": index, "time": index * _SECONDS_APART}
    if mark == "x":
        return frame | {"error": "the detector timed out"}
    if mark == "?":
        return frame | {"label": "UNCERTAIN", "confidence": 0.35, "reasoning": "Too dark to judge."}
    frame["score"] = round(int(mark) / 10 + 0.02 * (1 + index % 4), 2)
    if int(mark) >= 8:
        frame |= {"indicators": _SIGNS[source], "recommendations": ["Ask the uploader for the original file"]}
    return frame


def _video(name: str, text: str, gold: str | None, *tracks: str) -> dict[str, Any]:
    frames = [
        _frame(source, index, mark)
        for source, track in zip(_SIGNS, tracks, strict=False)
        for index, mark in enumerate(track)
    ]
    return {"id": name, "text": text, "gold": gold, "frames": frames}


# fmt: off
VIDEOS = [
    _video("harbour-dawn", "Fishing boats leaving the harbour at dawn", "AUTHENTIC",
           "010010201001", "101021010010", "001100012000"),
    _video("shark-street", "A shark swimming down a flooded high street", "AI_GENERATED",
           "989998899989", "879889798899", "988794899879"),
    _video("spliced-interview", "An interview, with three seconds that do not match", "AI_GENERATED",
           "010010110198999810010100", "101100101089898901101010"),
    _video("filtered-selfie", "A selfie video with a heavy beauty filter", "AUTHENTIC",
           "8798879887", "1201121012", "6276136717"),
    _video("drone-coast", "A drone shot of the coast", None, "76677667", "32233223"),
    _video("night-fire", "A warehouse fire at night, filmed from far away", None, "??3???6???", "?????4????"),
    _video("one-frame", "A clip that the detector could barely open", None, "xx7xxx"),
    _video("parade", "The summer parade, from a shop window", "AUTHENTIC", "0107010010x1", "1001011701x0"),
]
# fmt: on
