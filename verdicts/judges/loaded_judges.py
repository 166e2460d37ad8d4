"""The judges that the operator has set up. Each is loaded when it is first needed, and then kept."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from aggregation.cases import Candidate, Case, Frame
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.parsing import parse_case
from aggregation.text import shorten
from verdicts.judges.base import JUDGED_BY, JudgeError, Notebook, name_for, require
from verdicts.judges.named_endpoints import Member, roster_of
from verdicts.judges.panel import Panel
from verdicts.judges.settings import JUDGES, RUBRIC, JudgeSettings, Models, variable_of

if TYPE_CHECKING:
    from verdicts.judges.classifier import ClassifierJudge
    from verdicts.judges.endpoint import Endpoint
    from verdicts.judges.nli import NliJudge
    from verdicts.judges.retrieval import Embedder
    from verdicts.judges.vision import VisionJudge


class LoadedJudges:
    def __init__(self, models: Models, *, retries: int) -> None:
        """`retries` is how often the client repeats a request, with back-off, before a judge gives up."""
        self.models, self.retries = models, retries
        self._connected: dict[Member, Endpoint] = {}

    @cached_property
    def nli(self) -> "NliJudge":
        self._prepare("nli")
        from verdicts.judges.nli import NliJudge

        return NliJudge(self.models.nli_model)

    @cached_property
    def embedder(self) -> "Embedder":
        self._prepare("nli")
        from verdicts.judges.retrieval import Embedder

        return Embedder(self.models.embedding_model)

    @cached_property
    def chat(self) -> "Endpoint":
        self._prepare("chat")
        return self._endpoint("chat")

    @cached_property
    def vision(self) -> "VisionJudge":
        self._prepare("vision")
        from verdicts.judges.vision import VisionJudge

        return VisionJudge(self._endpoint("vision"))

    @cached_property
    def classifier(self) -> "ClassifierJudge":
        self._prepare("classifier")
        from verdicts.judges.classifier import ClassifierJudge

        return ClassifierJudge(self.models.classifier_model, self.models.classifier_labels)

    @property
    def panel(self) -> Panel:
        self._prepare(RUBRIC)
        return Panel(roster_of(self.models).members, self._connect)

    def candidates(self, case: Case, settings: JudgeSettings, notebook: Notebook) -> list[Candidate]:
        endpoint = self.chat
        from verdicts.judges.chat import sample_candidates

        return sample_candidates(case, endpoint, settings, notebook)

    def frames(self, video: Path, settings: JudgeSettings, notebook: Notebook) -> list[tuple[Frame, bytes]]:
        """Each judged frame, with its image as JPEG."""
        judge: Callable[[bytes], dict[str, Any]]
        if settings.judge == "classifier":
            model, judge = self.classifier.name, self.classifier.judge
        else:
            model, judge = self.vision.name, partial(self.vision.judge, max_tokens=settings.max_tokens)
        from verdicts.judges.stills import sample_stills

        notebook.progress("Sampling frames", 0)
        stills, model, frames = (
            sample_stills(video, settings.frames),
            shorten(model, MAX_NAME_LENGTH),
            [],
        )
        for done, still in enumerate(stills):
            notebook.progress(f"{done} of {len(stills)} frames", done / len(stills))
            if (name := name_for(model, str(still.time), still.jpeg)) not in notebook.answers:
                notebook.keep(name, judge(still.jpeg))
            own = {"key": f"frame-{done + 1}", "time": still.time, "source": model}
            frames.append(notebook.answers[name] | own | {"metadata": {JUDGED_BY: {"model": model}}})
        judged = cast(Sequence[Frame], parse_case({"id": "video", "frames": frames}).judgments)
        return [(frame, still.jpeg) for frame, still in zip(judged, stills, strict=True)]

    def _prepare(self, judge: str) -> None:
        if lacking := self.models.lacking(judge):
            names = " and ".join(map(variable_of, lacking))
            raise JudgeError(f"The {judge} judge is not set up: whoever runs this must set {names}.")
        require(JUDGES[judge].extra)

    def _connect(self, member: Member) -> "Endpoint":
        from verdicts.judges.endpoint import Endpoint

        if member not in self._connected:
            named, timeout = member.endpoint, self.models.judge_timeout
            self._connected[member] = Endpoint(
                named.url, member.model, named.key, timeout=timeout, retries=self.retries, omit=named.omit
            )
        return self._connected[member]

    def _endpoint(self, judge: str) -> "Endpoint":
        from verdicts.judges.endpoint import Endpoint

        url, model, key, omit = (
            getattr(self.models, f"{judge}_{n}") for n in ("url", "model", "key", "omit")
        )
        return Endpoint(url, model, key, timeout=self.models.judge_timeout, retries=self.retries, omit=omit)
