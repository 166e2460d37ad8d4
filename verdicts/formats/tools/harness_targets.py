"""What the `target` in an lm-evaluation-harness log stands for.

In a task with `doc_to_choice` it is an index into choices that the log does not have, and a task that is scored by
rules, as IFEval is, has a 0 there. Both are written just as a small number that is the answer would be.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from verdicts.formats.tools.converting import dig

_INDEX = re.compile(r"1?[0-9]|2[0-5]")
_CHOICE_LISTS = ("choices", "options", "endings", "answer_choices", "candidates", "answers")
_AS_GOLD = {"letter": "a choice's letter, from A for 0", "choice": "a place in the document's choices"}
_NO_GOLD = (
    "The targets are small whole numbers that look like places in a list of choices, or placeholders, so the "
    "cases have no gold. To give them one, set the targets option to letter, choice or answer."
)


def read_target(sample: object, way: str) -> str | None:
    """The gold that a target gives when it is taken as a `letter`, a `choice` or the `answer` itself."""
    target = str(dig(sample, "target")).strip()
    if way == "answer":
        return target
    options = ascii_uppercase if way == "letter" else _choices(sample) if way == "choice" else ()
    return options[int(target)] if _INDEX.fullmatch(target) and int(target) < len(options) else None


def settle_targets(samples: Sequence[object]) -> tuple[str, list[str]]:
    """How a task's targets are to be taken, from its first samples, and a note unless they are the answers."""
    if not all(_INDEX.fullmatch(str(dig(sample, "target")).strip()) for sample in samples):
        return "answer", []
    # Where the harness found an exact match, the filtered response is the right answer.
    matched = [sample for sample in samples if dig(sample, "exact_match") == 1 and _response(sample)]
    if not matched:
        return ("none", [_NO_GOLD]) if _look_like_indexes(samples) else ("answer", [])
    for way in ("answer", *_AS_GOLD):
        if all(_bare(read_target(sample, way)) == _response(sample) for sample in matched):
            note = (
                f"The harness's exact matches show each target to be {_AS_GOLD.get(way)}, and so it was read."
            )
            return way, [] if way == "answer" else [note]
    return "none", [_NO_GOLD]


def _look_like_indexes(samples: Sequence[object]) -> bool:
    if any(_choices(sample) or dig(sample, "doc", "instruction_id_list") for sample in samples):
        return True
    is_constant = len({str(dig(sample, "target")) for sample in samples}) == 1 and len(samples) > 10
    in_digits = sum(bool(re.search("[0-9]", str(dig(sample, "resps")))) for sample in samples)
    return is_constant or 2 * in_digits <= len(samples)


def _choices(sample: object) -> list[str]:
    for name in _CHOICE_LISTS:
        found = dig(sample, "doc", name, "text") or dig(sample, "doc", name)
        if isinstance(found, list) and len(found) > 1 and all(type(each) in (str, int) for each in found):
            return list(map(str, found))
    return []


def _response(sample: object) -> str:
    return _bare(dig(sample, "filtered_resps", 0))


def _bare(text: object) -> str:
    """An exact match can be told to ignore letter case and punctuation."""
    return re.sub(r"\W", "", text).casefold() if isinstance(text, str) else ""
