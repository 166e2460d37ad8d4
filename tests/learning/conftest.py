import json

import pytest

from tests.api.conftest import replies_match_the_schema
from tests.builders import store
from tests.learning import worlds
from tests.learning.desk import change, work
from verdicts.models import Project

__all__ = ["replies_match_the_schema"]

API = "/api/v1/projects/videos/"


@pytest.fixture
def offered(videos, api):
    """A model with a 15% budget is on offer."""
    change(videos, learning=True, audit_rate=0.0, gold_is_random=True, max_error=0.15)
    store(videos, *worlds.videos(200))
    work(videos)
    return api.get(API + "learning/").json()["proposal"]


@pytest.fixture
def adopted(offered, api):
    assert api.post(API + "learning/adopt/", {"proposal": offered["id"]}).status_code == 200
    return Project.objects.get(slug="videos")


@pytest.fixture
def write(tmp_path):
    def write(cases):
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return path

    return write
