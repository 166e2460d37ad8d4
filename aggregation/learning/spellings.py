"""One name for each label across many cases, so that `Yes` in one and `yes` in another are counted together."""

from collections import Counter
from collections.abc import Iterable, Sequence

from aggregation.cases import Case
from aggregation.kinds.spec import Side
from aggregation.own_labels import in_order, label_key
from aggregation.policy import Policy


class Spellings:
    """A listed label is spelled as the policy has it, and any other in its commonest way."""

    def __init__(self, cases: Sequence[Case], polls: Sequence[Sequence[Side]], policy: Policy) -> None:
        spec = cases[0].kind.spec
        self._labels = spec.labels_under(policy)
        self._usual: dict[str, str] = {}
        if spec.has_own_labels:
            counts = Counter(side.option for sides in polls for side in sides if side.option)
            counts.update(self._labels.named(case.gold) or case.gold for case in cases if case.gold)
            rarest_first = sorted(sorted(counts, reverse=True), key=counts.__getitem__)
            self._usual = {label_key(label): label for label in (*rarest_first, *self._labels)}

    def of(self, written: str) -> str:
        if not self._usual:
            return written
        return self._usual.get(label_key(self._labels.named(written) or written), written)

    def listed(self, seen: Iterable[str]) -> list[str]:
        """The policy's labels, and then any others of these. A blank one is there only if nothing else is."""
        return [*self._labels, *in_order(set(seen).difference(self._labels, [""]))] or [""]
