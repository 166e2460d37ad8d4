from tests.api.conftest import replies_match_the_schema

__all__ = ["replies_match_the_schema"]
