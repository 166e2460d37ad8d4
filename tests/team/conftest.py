import pytest

from tests.builders import make_person
from verdicts.models import Role


@pytest.fixture
def ana(claims):
    return make_person("ana", claims)


@pytest.fixture
def bo(claims):
    return make_person("bo", claims)


@pytest.fixture
def lea(claims):
    return make_person("lea", claims, Role.LEAD)
