"""A project's name can change. Its slug cannot, since pipelines and links depend on it."""

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.text import clean_text
from verdicts.models import Project


def read_name(name: str) -> str:
    name = clean_text(name).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InvalidInput.at("name", f"should have 1 to {MAX_NAME_LENGTH} characters")
    return name


def rename_project(*, project: Project, name: str) -> None:
    project.name = read_name(name)
    project.save(update_fields=["name"])
