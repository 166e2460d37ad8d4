"""Inspect AI's logs: questions whose candidates are a sample's epochs, or items that its scorers vote on."""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import Any, TypeAlias

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.parsing.keys import fitted
from aggregation.text import quote, shorten
from aggregation.wording import listing
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, dig, extras, placed
from verdicts.formats.tools.inspect_samples import Sample, samples_in
from verdicts.formats.tools.panels import (
    CHOOSE,
    Remarks,
    check_kind,
    chosen_voters,
    digest,
    named,
    offer,
    with_votes,
)
from verdicts.formats.tools.spool import Spool

_Samples: TypeAlias = Iterator[tuple[int, Sample | InvalidInput]]

_WHICH_KIND = (
    "the file is an Inspect log, which can be read in two ways. Set the kind option to question to compare the "
    "answers of each sample's epochs, or to item to let the scorers vote on each output"
)
_GRADES = {"C": "correct", "I": "incorrect", "P": "partial", "N": "no answer"}
_IN_GRADES, _IN_WORDS, _IN_FRACTIONS = "grades such as C and I", "words", "fractions"


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    if (kind := given.options.kind) is None:
        raise InvalidInput.at("", _WHICH_KIND)
    readers = {Kind.QUESTION: _questions, Kind.ITEM: _items}
    check_kind(given, "an Inspect log", readers)
    remarks = Remarks()
    with closing(Spool()) as spool:
        yield from readers[kind](samples_in(records, given, remarks), spool, given, remarks)


def _questions(samples: _Samples, spool: Spool, given: Given, remarks: Remarks) -> Iterator[Record]:
    for line, sample in samples:
        if isinstance(sample, InvalidInput):
            yield line, sample
            continue
        if sample.failure:
            remarks.add("Epochs that failed, which are candidates with no answer", line, sample.id)
        spool.add(line, (sample.epoch, _question(sample)), group=sample.id)
    for group in spool.groups():
        line, epochs = group[0][0], [case for _, (_, case) in sorted(group, key=lambda each: each[1][0])]
        first = epochs[0]
        if any((each["text"], each["gold"]) != (first["text"], first["gold"]) for each in epochs):
            message = "comes again with another input or target, so its answers cannot be compared"
            yield line, placed(InvalidInput.at("id", message), line, first["id"])
        else:
            yield line, first | {"candidates": [one for each in epochs for one in each["candidates"]]}
    given.notes.extend(remarks.notes())


def _question(sample: Sample) -> Fields:
    (text, whole), targets, failure = sample.asked, sample.targets, sample.failure
    # What a sample said before it failed is not its answer.
    replies = [] if failure else sample.replies
    return {
        "id": sample.id,
        "text": text,
        # With several right answers, naming one of them as gold would mark the others wrong.
        "gold": targets[0] if len(targets) == 1 else None,
        "candidates": [
            {
                "key": fitted(f"{sample.model}/epoch-{sample.epoch}" + (f"/{place + 1}" if place else "")),
                "source": sample.model,
                "text": reply,
                "finish_reason": stop,
                "tokens": dig(sample.output.usage, "output_tokens") if len(replies) == 1 else None,
                "metadata": extras(error=failure),
            }
            for place, (reply, stop) in enumerate(replies or [("", None)])
        ],
        "metadata": extras(
            task=sample.task,
            targets=targets if len(targets) > 1 else None,
            sample=sample.metadata,
            prompt=whole,
        ),
    }


def _items(samples: _Samples, spool: Spool, given: Given, remarks: Remarks) -> Iterator[Record]:
    scales: dict[str, set[str]] = {}
    parts: set[str] = set()
    for line, sample in samples:
        if isinstance(sample, InvalidInput):
            yield line, sample
        elif not sample.scores and not sample.replies:
            remarks.add("Samples that ended with no output, which were passed over", line, sample.id)
        else:
            item = _item(sample)
            for vote in item["votes"]:
                scales.setdefault(vote["source"], set()).update(_scale(vote.get("label")))
            parts |= {vote["source"] for vote in item["votes"]} - set(sample.scores or ())
            spool.add(line, (item, sample.failure))
    voters = _voters(scales, parts, given)
    # A scorer that gives A to D means something else by C, and so does a project that lists C.
    is_spelled = "c" not in given.options.listed
    graded = {name for name in voters if is_spelled and scales[name] == {_IN_GRADES}}
    items = (
        (line, item | {"votes": _counted(item["votes"], voters, graded, failure)})
        for line, (item, failure) in spool
    )
    yield from with_votes(items, given, remarks, "Outputs with no score")


def _item(sample: Sample) -> Fields:
    (text, whole), targets = sample.asked, sample.targets
    fields = {
        "conversation": whole,
        "output": sample.replies[0][0] if sample.replies else None,
        "target": "\n\n".join(map(str, targets)) or None,
    }
    return {
        # Another run's output for the same sample is another item, but the same output scored again is not.
        "id": fitted(f"{sample.id}/{sample.model}/{sample.epoch}/{digest(text, fields)}"),
        "text": text,
        "fields": fields,
        "votes": list(_votes(sample, fields["output"])),
        "metadata": extras(
            task=sample.task,
            model=sample.model,
            sample_id=sample.id,
            epoch=sample.epoch,
            sample=sample.metadata,
        ),
    }


def _votes(sample: Sample, output: str | None) -> Iterator[Fields]:
    for scorer, score in (sample.scores or {}).items():
        is_split = isinstance(score.value, dict)
        values = (
            {f"{scorer}/{name}": each for name, each in score.value.items()}
            if is_split
            else {scorer: score.value}
        )
        # The scorers that match text explain themselves by repeating it.
        reasoning = None if score.explanation == output else score.explanation
        for source, value in values.items():
            if value is None or (isinstance(value, float) and not math.isfinite(value)):
                yield {"source": fitted(source), "error": shorten(reasoning or "It gave no score.", 1_000)}
            else:
                label = " + ".join(map(str, value)) if isinstance(value, list) else value
                yield {"source": fitted(source), "label": label, "reasoning": reasoning}


def _scale(label: Any) -> set[str]:
    if label is None:
        return set()
    if isinstance(label, bool):
        return {"true or false"}
    if isinstance(label, int | float):
        return {_IN_FRACTIONS if label % 1 else "numbers"}
    return {_IN_GRADES if str(label) in _GRADES else _IN_WORDS}


def _voters(scales: dict[str, set[str]], parts: set[str], given: Given) -> list[str]:
    """Scorers vote together unasked only where they give the same sort of label, to the output as a whole."""
    alike: dict[str, list[str]] = {}
    for name, found in scales.items():
        if name in parts:
            alike.setdefault(f"for {quote(name.rpartition('/')[2])}", []).append(name)
        elif found:
            scale = next((each for each in (_IN_FRACTIONS, _IN_WORDS) if each in found), min(found))
            alike.setdefault(f"in {scale}", []).append(name)
    offer(given, [*alike.values(), *([name] for name in scales)])
    if not (voters := chosen_voters(given, scales, "scorer")) and len(alike) > 1:
        found_here = listing([f"{named(names)} {how}" for how, names in list(alike.items())[:8]])
        raise InvalidInput.at(
            "",
            f"the log's scores cannot be counted together: it has {found_here}. For those that vote, {CHOOSE}",
        )
    voters = voters or list(scales)
    if fractions := [name for name in voters if _IN_FRACTIONS in scales[name]]:
        given.notes.append(f"Each different fraction from {named(fractions)} is a label of its own.")
    return voters


def _counted(votes: list[Fields], voters: list[str], graded: set[str], failure: str | None) -> list[Fields]:
    """A scorer that failed, or never got its turn, must not leave the others looking like the whole panel."""
    counted = [
        vote | {"label": _GRADES[vote["label"]]} if vote["source"] in graded and "label" in vote else vote
        for vote in votes
        if vote["source"] in voters
    ]
    missing = [name for name in voters if failure and all(vote["source"] != name for vote in votes)]
    return counted + [{"source": name, "error": shorten(str(failure), 1_000)} for name in missing]
