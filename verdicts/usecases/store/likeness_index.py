"""Filing claims under the keys by which like ones are found."""

from collections.abc import Sequence

from verdicts.models import Case, Duplicate, LikenessKey, Project
from verdicts.models.bulk import insert_rows
from verdicts.models.likeness import keys_to_file, words_of


def file_claims(project: Project, new: Sequence[Case], reworded: Sequence[Case]) -> None:
    if reworded:
        LikenessKey.objects.filter(case__in=reworded).delete()
        Duplicate.objects.filter(case__in=reworded).delete()
        originals = [case.external_id for case in reworded]
        Duplicate.objects.filter(case__project=project, original__in=originals).update(is_outdated=True)
    rows = (
        (case.pk, key) for case in (*new, *reworded) for key in keys_to_file(project.pk, words_of(case.text))
    )
    insert_rows(LikenessKey, ("case", "key"), rows)
