"""An analyst adds a source to a claim, or says that a passage's stance is another."""

from itertools import count
from urllib.parse import urlsplit

from django.utils import timezone

from aggregation.errors import InvalidInput, checked
from aggregation.labels import NLILabel
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.parsing.scores import read_label
from aggregation.text import quote
from verdicts.formats.fact_checks import AddedSource, Stance
from verdicts.models import Case, EventKind, Evidence, Hold, Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.review.edits import editing
from verdicts.usecases.store.analysts_evidence import SOURCES, STANCES, sources_of, stances_of
from verdicts.usecases.store.events import required_text
from verdicts.usecases.work.wake import RUN_JUDGES, wake_worker

MAX_SOURCES = 100


def require_claims(project: Project) -> None:
    if not project.desk_kind.is_fact_checked:
        raise InvalidInput.at("", f"this is for claims, and project '{project.slug}' takes {project.kind}s")


def add_source(*, case: Case, by: User, text: str, url: str = "", source: str = "", stance: str = "") -> Case:
    """Without a stance, the project's judge suggests one."""
    require_claims(case.project)
    text = required_text(text, "text", "quote what the source says")
    added = checked(
        AddedSource, {"by": str(by), "revision": 1, "text": text, "url": url.strip(), "source": source}
    )
    added.source = added.source or (urlsplit(added.url).hostname or "")[:MAX_NAME_LENGTH]
    if not added.source:
        raise InvalidInput.at("url", "is required, unless the source is named")
    label = _read(stance) if stance.strip() else None
    if not label and not (case.project.judge and case.text.strip()):
        raise InvalidInput.at("stance", "is required, since no judge can suggest one for this claim")
    with editing(case, by, EventKind.SOURCE_ADDED, note=text) as (case, details):
        key, added.revision = _key_for(case, added), case.revision + 1
        details |= {"key": key, "source": added.source, "url": added.url, "stance": label}
        case.edits.setdefault(SOURCES, {})[key] = added.model_dump(mode="json")
        if label:
            _take_stance(case, key, label, by)
        else:
            case.judge_due_at = timezone.now()
            case.save(update_fields=["judge_due_at"])
        _hand_on(case)
    return case


def change_stance(*, case: Case, by: User, key: str, stance: str, revision: int | None = None) -> Case:
    """Giving a passage the machine's own stance again undoes the change. `revision` is the case's as it was seen."""
    require_claims(case.project)
    label = _read(stance)
    with editing(case, by, EventKind.STANCE_CHANGED, key=key, stance=label) as (case, details):
        machines, taken = _machines_label(case, key, revision), stances_of(case).get(key)
        details["was"] = taken.label if taken else machines
        if label == details["was"]:
            raise Conflict.at(
                "stance", f"passage {quote(key)} has that stance already", case=case.external_id
            )
        if label == machines:
            del case.edits[STANCES][key]
        else:
            _take_stance(case, key, label, by)
        _hand_on(case)
    return case


def _read(stance: str) -> NLILabel:
    try:
        return read_label(stance, None)
    except InvalidInput:
        raise InvalidInput.at(
            "stance", f"should be supports, refutes or neutral, not {quote(stance)}"
        ) from None


def _key_for(case: Case, new: AddedSource) -> str:
    sources, left_out = sources_of(case), case.edits.get("left_out", {})
    for key, each in sources.items():
        if (each.text, each.url) == (new.text, new.url) and key not in left_out:
            raise Conflict.at("text", f"{each.by} has added this source already", case=case.external_id)
    if len(sources) >= MAX_SOURCES:
        raise InvalidInput.at(
            "", f"a claim can have at most {MAX_SOURCES} added sources", case=case.external_id
        )
    sent = set(Evidence.objects.filter(case=case, key__startswith="added-").values_list("key", flat=True))
    return next(key for number in count(1) if (key := f"added-{number}") not in sources and key not in sent)


def _machines_label(case: Case, key: str, revision: int | None) -> str | None:
    """None for an analyst's source, where agreeing with the judge's suggestion is a stance of their own."""
    if key in case.edits.get(SOURCES, ()):
        return None
    passage = Evidence.objects.current().filter(case=case, key=key).only("label", "added_in").first()
    if passage is None:
        raise InvalidInput.at("key", f"this claim has no passage {quote(key)}", case=case.external_id)
    if revision is not None and passage.added_in > revision:
        raise Conflict.at(
            "revision", f"passage {quote(key)} has been replaced since you read it", case=case.external_id
        )
    if passage.label is None:
        raise Conflict.at("key", f"the judge has yet to read passage {quote(key)}", case=case.external_id)
    return str(passage.label)


def _take_stance(case: Case, key: str, label: NLILabel, by: User) -> None:
    case.edits.setdefault(STANCES, {})[key] = Stance(by=str(by), label=label).model_dump(mode="json")


def _hand_on(case: Case) -> None:
    """No policy, budget or sign-off vouches for a result that has a person's evidence in it, so it is never cleared."""
    if not case.review_id:
        case.hold(Hold.EDITED)
    if case.awaits_judge:
        wake_worker(RUN_JUDGES)
