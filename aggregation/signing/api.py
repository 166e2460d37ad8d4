"""`aggregation.sign_off`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Unpack

from aggregation.many.batches import AnyPolicy, Cases, Options, batch_of
from aggregation.many.mismatches import checked_reviewer
from aggregation.reports.notebook import shown
from aggregation.reports.sign_off import sign_off_parts
from aggregation.signing.progress import check_terms, new_seed

if TYPE_CHECKING:
    from aggregation.signing.asking import SignOff


def sign_off(
    cases: Cases,
    ask: Callable[[str], object],
    *,
    max_error: float,
    confidence: float = 0.9,
    policy: AnyPolicy = None,
    seed: int | str | None = None,
    **options: Unpack[Options],
) -> "SignOff":
    """Verdicts for all `cases` of which, with that confidence, at most the share `max_error` is wrong.

    `ask(case_id)` gives the right verdict of each case that has to be reviewed. None says that it cannot be decided,
    which counts as wrong, and "" that a question has no right answer. A case with `gold` is never asked about.
    If anything is raised meanwhile, the exception's `answers` has the verdicts so far, to be given as `gold`.
    """
    from aggregation.signing.asking import Asking  # Loads scipy.

    check_terms(max_error, confidence)
    with batch_of(policy, options) as batch:
        read, rules = batch.read_one_kind(cases)
    lots = new_seed() if seed is None else str(seed)
    asking = Asking(
        read, checked_reviewer(ask, read, rules), rules, max_error=max_error, confidence=confidence, seed=lots
    )
    try:
        return shown(asking.finish(), sign_off_parts)
    except BaseException as error:
        vars(error)["answers"] = asking.answers
        error.add_note(f"The {len(asking.answers):,} verdicts so far are in this exception's `answers`.")
        raise
