"""Counting one answer as another, where an analyst has said that they are the same."""

from collections.abc import Mapping, Sequence

from aggregation.answers import Answer, Reading, canonical


class AnswerIndex:
    """Finds the answer that a spelling stands for, in the way that one case's candidates were read."""

    def __init__(self, reading: Reading) -> None:
        self._answer_type = reading.answer_type
        self._given = {answer.spelling: answer for answer in reversed(reading.answers) if answer}

    def find(self, spelling: str) -> Answer | None:
        return self._given.get(spelling) or canonical(spelling, self._answer_type)


def merge_answers(reading: Reading, merged: Mapping[str, str]) -> Sequence[Answer | None]:
    """Each candidate's answer after merging. Every answer of a merged group becomes the group's target."""
    if not merged:
        return reading.answers
    index = AnswerIndex(reading)
    links: dict[str, Answer] = {}
    for spelling in sorted(merged):
        source, target = index.find(spelling), index.find(merged[spelling])
        if source and target:
            links[source.key] = target
    ends = _ends(links)
    return [answer and ends.get(answer.key, answer) for answer in reading.answers]


def _ends(links: Mapping[str, Answer]) -> dict[str, Answer]:
    """Where each chain of links ends. A cycle ends at its smallest key, wherever it was entered."""
    ends: dict[str, Answer] = {}
    for start in links:
        path: dict[str, Answer] = {}
        key = start
        while key in links and key not in path and key not in ends:
            path[key] = links[key]
            key = links[key].key
        if key in path:
            cycle = list(path.values())[list(path).index(key) :]
            ends[key] = min(cycle, key=lambda answer: answer.key)
        elif key not in ends:
            ends[key] = next(reversed(path.values()))
        ends.update(dict.fromkeys(path, ends[key]))
    return ends
