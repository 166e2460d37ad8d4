"""What the pages call a judgment of which the history or a result has only the key."""

from collections.abc import Collection

from verdicts.models import Case, judgment_model
from verdicts.web.presenters.frame_columns import frame_columns_of
from verdicts.web.presenters.timeline import frame_name


def judgment_names(case: Case, keys: Collection[str]) -> dict[str, str]:
    """Such as "frame #25 (baseline)". A judgment that has since been replaced is known only by its key."""
    project = case.project
    places, sources = {key: key for key in keys}, {}
    if keys:
        judgments = judgment_model(project.kind).objects.current().filter(case=case, key__in=keys)
        found = list(judgments.values_list("key", "source", "pk"))
        sources = {key: source for key, source, _ in found}
        if found and project.desk_kind.has_media:
            stored = None if case.is_pending else case.latest_result
            columns = frame_columns_of(case, stored.data if stored else None)
            for key, _, row in found:
                if row in columns.rows:
                    places[key] = frame_name(columns, columns.rows.index(row))
    return {
        key: judgment_name(project.spec.noun, place, sources.get(key, "")) for key, place in places.items()
    }


def judgment_name(noun: str, place: str, source: str) -> str:
    return f"{noun} {place} ({source})" if source and source != place else f"{noun} {place}"
