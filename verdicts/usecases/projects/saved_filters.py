"""The names that a person gives to queries of the case list."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet

from aggregation.errors import InvalidInput
from verdicts.models import Project, SavedFilter, User
from verdicts.usecases.projects.search import CaseFilter
from verdicts.usecases.store.events import required_text

_LONGEST_NAME = 60
_MOST_SAVED = 50


def saved_filters_of(*, project: Project, owner: User) -> QuerySet[SavedFilter]:
    return SavedFilter.objects.filter(project=project, owner=owner)


def save_filter(*, project: Project, owner: User, name: str, parameters: Mapping[str, Any]) -> SavedFilter:
    """Keeps the filters and the order, and drops any other parameter."""
    name = required_text(name, "name", "say what to call these filters")
    if len(name) > _LONGEST_NAME:
        raise InvalidInput.at("name", f"can have at most {_LONGEST_NAME} characters")
    known = {
        key: parameters[key]
        for key in (*CaseFilter(parameters, project=project).filters, "sort")
        if parameters.get(key)
    }
    if not known or not CaseFilter(known, project=project).is_valid():
        raise InvalidInput.at("filters", "choose at least one, and remove any that is not valid")
    own = saved_filters_of(project=project, owner=owner)
    if own.count() >= _MOST_SAVED:
        raise InvalidInput.at("filters", f"you can save {_MOST_SAVED} in a project: delete one first")
    saved, is_new = own.get_or_create(
        project=project, owner=owner, name=name, defaults={"query": urlencode(known)}
    )
    if not is_new:
        raise InvalidInput.at("name", "you have already saved filters under this name")
    return saved
