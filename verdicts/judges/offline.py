"""Judging cases that are not on a desk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import cast

from aggregation.cases import Case, Evidence, Judgment
from verdicts.judges.base import JudgeError, Notebook
from verdicts.judges.citing import SPARE, Citation, as_evidence
from verdicts.judges.documents import MAX_BYTES, split_document
from verdicts.judges.loaded_judges import LoadedJudges
from verdicts.judges.settings import JUDGES, JudgeSettings, judge_for


class FileLibrary:
    """A library that lives in memory."""

    def __init__(self, loaded_judges: LoadedJudges, citations: Sequence[Citation]) -> None:
        self.embedder, self.citations = loaded_judges.embedder, citations
        self.vectors = self.embedder.passages([each.text for each in citations])

    def evidence_for(self, claim: str, settings: JudgeSettings) -> list[Evidence]:
        from verdicts.judges.retrieval import nearest

        places = nearest(self.vectors, self.embedder.claim(claim), settings.passages * SPARE)
        return as_evidence(((self.citations[place], cosine) for place, cosine in places.items()), settings)


def read_citations(path: Path) -> Iterator[Citation]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        passages, digest = split_document(content, path.name), sha256(content).hexdigest()
    except (OSError, JudgeError) as error:
        raise JudgeError(f"{path}: {error.strerror if isinstance(error, OSError) else error}") from None
    for position, (text, page) in enumerate(passages, 1):
        yield Citation(text, path.name, digest, position, page)


@dataclass(frozen=True)
class OfflineJudge:
    """A video's `media_url` is a path from `folder`."""

    loaded: LoadedJudges
    settings: JudgeSettings
    library: FileLibrary | None
    folder: Path

    def judge(self, cases: Sequence[Case]) -> list[Case | JudgeError]:
        """The passages of all the claims are batched together."""
        outcomes: list[Case | JudgeError] = []
        for case in cases:
            try:
                judgments = self._judgments(case) if case.is_unjudged else case.judgments
                outcomes.append(replace(case, judgments=tuple(judgments)))
            except JudgeError as error:
                outcomes.append(error)
        claims = {
            place: each for place, each in enumerate(outcomes) if isinstance(each, Case) and each.is_unjudged
        }
        pairs = [(case.text or "", item) for case in claims.values() for item in case.unjudged_evidence]
        filled = iter(self.loaded.nli.judge(pairs) if pairs else ())
        for place, case in claims.items():
            evidence = cast(Sequence[Evidence], case.judgments)
            outcomes[place] = replace(
                case, judgments=tuple(item if item.label else next(filled) for item in evidence)
            )
        return outcomes

    def _judgments(self, case: Case) -> Sequence[Judgment]:
        judge = judge_for(case.kind, self.settings)
        if "frames" in JUDGES[judge].options:
            if not case.media_url or "://" in case.media_url:
                raise JudgeError("Its media_url should be the path of a video file. Nothing is downloaded.")
            frames = self.loaded.frames(self.folder / case.media_url, self.settings, Notebook())
            return [frame for frame, _ in frames]
        if not case.text:
            raise JudgeError(f"It has no text, so there is no {case.kind} to judge.")
        if judge == "chat":
            return self.loaded.candidates(case, self.settings, Notebook())
        self.loaded.nli.check_claim(case.text)
        if case.judgments:
            return case.judgments
        if self.library is None:
            raise JudgeError("It has no evidence. Give documents to find some in, with --library.")
        return self.library.evidence_for(case.text, self.settings)
