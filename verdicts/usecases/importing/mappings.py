"""The columns that were last chosen in a project, for each set of headers."""

from verdicts.formats.reading import CaseFile, Recall
from verdicts.models import Project
from verdicts.models.uploads import ColumnMapping


def last_mappings(project: Project) -> Recall:
    def recall(headers: str) -> dict[str, str]:
        found = project.column_mappings.filter(headers=headers).first() if project.pk else None
        return dict(found.columns) if found else {}

    return recall


def remember_mapping(project: Project, file: CaseFile) -> None:
    if file.mapping and file.mapping[1]:
        headers, columns = file.mapping
        ColumnMapping.objects.update_or_create(
            project=project, headers=headers, defaults={"columns": columns}
        )
