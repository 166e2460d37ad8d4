"""A result's breakdown as one bar, and its headline when the verdict only broke a tie."""

from dataclasses import dataclass
from itertools import accumulate
from math import isclose

from aggregation.answers.written import written_label
from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.result import Result, Share
from verdicts.web.presenters.markup import tone
from verdicts.web.wording import counted, percent

_PARTS_SHOWN = 6
_TIED_SHOWN = 3
_RIVAL_TONES = 3


@dataclass(frozen=True)
class Part:
    """`label` is empty for the answers that have no part of their own, which `rest` then names."""

    label: str
    rest: str
    tone: str
    count: int
    share: float
    start: float

    @property
    def extent(self) -> tuple[str, str]:
        return f"{self.start:.2%}", f"{self.share:.2%}"


def parts_of(result: Result) -> list[Part]:
    """The verdict and its strongest rivals, in the result's own order. What got no vote is not listed."""
    kind, verdict = result["kind"], result["verdict"]
    voted = [each for each in result["breakdown"] if each["count"] or each["share"]]
    ranked = sorted(voted, key=lambda each: (each["label"] != verdict, -each["share"], -each["count"]))
    shown, rest = [each for each in voted if each in ranked[:_PARTS_SHOWN]], ranked[_PARTS_SHOWN:]
    *starts, end = accumulate((each["share"] for each in shown), initial=0.0)

    def tone_of(share: Share) -> str:
        own = tone(share["label"], kind)
        is_rival = own == "answer" and share["label"] != verdict
        return f"rival-{ranked.index(share) % _RIVAL_TONES}" if is_rival else own

    parts = [
        Part(written_label(each), "", tone_of(each), each["count"], each["share"], start)
        for each, start in zip(shown, starts, strict=True)
    ]
    if rest:
        name = counted(len(rest), "other answer" if Kind(kind).spec.has_answers else "other label")
        votes, share = sum(each["count"] for each in rest), sum(each["share"] for each in rest)
        parts.append(Part("", name, "rest", votes, share, end))
    return parts


def tie_words(result: Result) -> str:
    """Such as "Tied, 19 to 19", or nothing if there is no tie."""
    if Flag.TIE not in result["flags"]:
        return ""
    if result["confidence_basis"] == "score":
        return "Tied on the best score"
    top = max((each["share"] for each in result["breakdown"]), default=0.0)
    leaders = [each for each in result["breakdown"] if isclose(each["share"], top)]
    is_of_votes = result["confidence_basis"] in ("vote_share", "weight_share", "mean_confidence")
    if len(leaders) < 2 or not is_of_votes or result.get("influences") or result["strategy"] == "median":
        return "Tied"
    if len(leaders) > _TIED_SHOWN:
        return f"Tied, {len(leaders):,} ways"
    are_even = len({each["count"] for each in leaders}) == 1
    scores = (f"{each['count']:,}" if are_even else percent(each["share"]) for each in leaders)
    return f"Tied, {' to '.join(scores)}"
