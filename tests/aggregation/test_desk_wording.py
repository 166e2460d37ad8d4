import pytest

from aggregation import InvalidInput, aggregate
from aggregation.labels import Kind
from aggregation.policy import parse_policy
from tests.builders import claim


def explained(template, **fields):
    return aggregate(claim(**fields), {"explanation_template": template})["explanation"]


def test_a_template_is_filled_in_by_name():
    assert (
        explained("{verdict} at {confidence} from {counted} {{items}}") == "SUPPORTED at 100% from 2 {items}"
    )
    assert explained("Note: {explanation}") == f"Note: {aggregate(claim())['explanation']}"


def test_what_is_filled_in_stays_text():
    assert explained("{text}", text="{verdict} \\1") == "{verdict} \\1"


@pytest.mark.parametrize("template", ["{verdict.__class__}", "{0}", "{}", "{confidence:>999}", "{% now %}"])
def test_anything_but_a_known_name_is_refused(template):
    with pytest.raises(InvalidInput, match=r"explanation_template: .* is not a placeholder"):
        explained(template)


@pytest.mark.parametrize(
    ("kind", "ratings", "words"),
    [
        (Kind.CLAIM, {"Edited": "AUTHENTIC"}, "is not a verdict"),
        (Kind.CLAIM, {"True": "SUPPORTED", "true ": "REFUTED"}, "twice"),
        (Kind.CLAIM, {"Refuted": "SUPPORTED"}, "is itself a verdict"),
        (Kind.QUESTION, {"Close": "1"}, "claims and videos"),
    ],
)
def test_each_rating_stands_for_one_verdict_of_the_kind(kind, ratings, words):
    with pytest.raises(InvalidInput, match=words):
        parse_policy({"ratings": ratings}, kind)
