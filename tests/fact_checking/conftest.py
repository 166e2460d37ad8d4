import pytest

from tests.api.conftest import replies_match_the_schema  # noqa: F401
from verdicts.models import Role


@pytest.fixture
def ana(api_as, claims):
    return api_as(claims, Role.ANALYST, "ana")


@pytest.fixture
def lead(api_as, claims):
    return api_as(claims, Role.LEAD, "lea")


@pytest.fixture
def public_pages(settings):
    settings.PUBLIC_PAGES = True
