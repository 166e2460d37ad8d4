"""Every reply that an API test gets is checked against the OpenAPI schema, which keeps the schema true."""

import re
from functools import cache

import jsonschema
import pytest
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient


@cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def check_against_schema(response):
    method, path = response.request["REQUEST_METHOD"].lower(), response.request["PATH_INFO"]
    for route, operations in schema()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", r"[-\\w]+", route), path) and method in operations:
            documented = operations[method]["responses"]
            assert str(response.status_code) in documented, (
                f"{method} {route} answered {response.status_code}"
            )
            if shape := documented[str(response.status_code)].get("content", {}).get("application/json"):
                jsonschema.Draft202012Validator(
                    shape["schema"] | {"components": schema()["components"]}
                ).validate(response.json())


@pytest.fixture(autouse=True)
def replies_match_the_schema(monkeypatch):
    send = APIClient.request

    def send_and_check(self, **request):
        response = send(self, **request)
        check_against_schema(response)
        return response

    monkeypatch.setattr(APIClient, "request", send_and_check)
