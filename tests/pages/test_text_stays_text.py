import pytest

from tests.builders import claim, make_project, store
from tests.pages.reading import case_url, links_of, text_of

MARKUP = '"><blink>x</blink>'
SHARED = {"key": MARKUP, "source": MARKUP, "metadata": {MARKUP: [MARKUP]}}
NOTES = {"reasoning": MARKUP, "indicators": [MARKUP], "recommendations": [MARKUP], "image_url": MARKUP}
JUDGMENTS = {
    "claim": {
        "evidence": [
            SHARED | {"label": "entailment", "text": MARKUP * 50, "url": f"https://example.org/{MARKUP}"}
        ]
    },
    "video": {"frames": [SHARED | NOTES | {"label": "fake"}, {"error": MARKUP}]},
    "question": {
        "gold": MARKUP,
        "candidates": [SHARED | {"text": f"Answer: {MARKUP}"}, {"answer": MARKUP, "finish_reason": MARKUP}],
    },
}


@pytest.mark.parametrize("kind", JUDGMENTS)
def test_markup_in_any_field_is_escaped_on_every_page(browser_as, kind):
    project, client = make_project("desk", kind), browser_as()
    project.name = MARKUP
    project.save()
    fields = {"id": MARKUP, "text": MARKUP, "media_url": MARKUP, "metadata": {MARKUP: MARKUP}}
    case = store(project, fields | JUDGMENTS[kind])
    client.post(case_url(case, "flag-case"), {"note": MARKUP})
    for path in ("/", "/projects/desk/", "/projects/desk/cases/", case_url(case)):
        for query in ({}, {"q": MARKUP, "id": MARKUP, "source": MARKUP}, {"status": MARKUP}):
            page = client.get(path, query).text
            assert "<blink" not in page
            assert "&lt;blink&gt;" in page


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "data:text/html,hi", "//example.org/a", "http://[bad"]
)
def test_only_web_addresses_become_links(browser_as, claims, address):
    case = store(claims, claim(media_url=address, evidence=[{"label": "entailment", "url": address}]))
    response = browser_as(claims).get(case_url(case))
    assert address not in links_of(response)
    assert text_of(response).count(address) == 2


def test_a_link_out_tells_its_target_nothing(browser_as, claims):
    case = store(claims, claim(evidence=[{"label": "entailment", "url": "https://example.org/a"}]))
    page = browser_as(claims).get(case_url(case)).text
    assert 'href="https://example.org/a" target="_blank" rel="noopener noreferrer"' in page


def test_metadata_may_have_a_key_called_items(browser_as, claims):
    case = store(claims, claim(metadata={"items": [1, 2], "desk": "Health"}))
    assert "items [1, 2] desk Health" in text_of(browser_as(claims).get(case_url(case)))
