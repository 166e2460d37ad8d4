"""`aggregation.sign_off`."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from aggregation.batches import read_batch
from aggregation.cases import Case
from aggregation.policy import Policy
from aggregation.signing.progress import check_terms, new_seed

if TYPE_CHECKING:
    from aggregation.signing.asking import SignOff


def sign_off(
    cases: Iterable[Mapping[str, Any] | Case],
    ask: Callable[[str], object],
    *,
    max_error: float,
    confidence: float = 0.9,
    policy: Policy | Mapping[str, Any] | None = None,
    seed: int | str | None = None,
) -> "SignOff":
    """Verdicts for all `cases` of which, with that confidence, at most the share `max_error` is wrong.

    `ask(case_id)` gives the right verdict of each case that has to be reviewed. None says that it cannot be decided,
    which counts as wrong, and "" that a question has no right answer. A case with `gold` is never asked about.
    If anything is raised meanwhile, the exception's `answers` has the verdicts so far, to be given as `gold`.
    """
    from aggregation.signing.asking import Asking  # Loads scipy.

    check_terms(max_error, confidence)
    batch, rules = read_batch(cases, policy)
    lots = new_seed() if seed is None else str(seed)
    asking = Asking(batch, ask, rules, max_error=max_error, confidence=confidence, seed=lots)
    try:
        return asking.finish()
    except BaseException as error:
        vars(error)["answers"] = asking.answers
        error.add_note(f"The {len(asking.answers):,} verdicts so far are in this exception's `answers`.")
        raise
