import io

import jsonschema
import pytest
from django.core.management import call_command

from tests.api.conftest import schema
from tests.builders import claim, question, video


def case_validator():
    return jsonschema.Draft202012Validator(
        {"$ref": "#/components/schemas/CaseInput", "components": schema()["components"]}
    )


def test_the_schema_is_valid_and_generated_without_warnings():
    written = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=written)
    assert "/api/v1/projects/{slug}/cases/" in written.getvalue()


def test_the_schema_its_page_and_the_health_check_need_no_key(client):
    assert [client.get(path).status_code for path in ("/api/schema/", "/api/docs/", "/healthz")] == [200] * 3


@pytest.mark.parametrize("case", [claim(7, extra=1), video(), question(gold=42)])
def test_the_schema_admits_good_cases(case):
    assert case_validator().is_valid(case)


@pytest.mark.parametrize(
    "case", [video("v", 1.5), claim("x" * 201), question(candidates=[{"tokens": "many"}])]
)
def test_the_schema_refuses_bad_cases(case):
    assert not case_validator().is_valid(case)
