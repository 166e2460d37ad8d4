import pytest

from tests.pages.reading import links_of, text_of
from verdicts.models import Role, SavedFilter

LIST, SAVE, DELETE = (f"/projects/claims/{path}/" for path in ("cases", "filters/save", "filters/delete"))


@pytest.fixture
def viewer(browser_as, claims):
    client = browser_as(claims, Role.VIEWER)
    client.post(f"{SAVE}?flag=tie&q=&sort=oldest&page=3&unknown=1", {"name": "Ties"}, follow=True)
    return client


def test_only_known_parameters_are_saved(viewer):
    assert f"{LIST}?flag=tie&sort=oldest" in links_of(viewer.get(LIST))


def test_its_owner_deletes_a_saved_filter(viewer):
    viewer.post(DELETE, {"filter": SavedFilter.objects.get().pk})
    assert not SavedFilter.objects.exists()


def test_others_neither_see_nor_delete_it(viewer, browser_as, claims):
    lead = browser_as(claims, Role.LEAD, "lead")
    assert "Ties" not in text_of(lead.get(LIST))
    assert lead.post(DELETE, {"filter": SavedFilter.objects.get().pk}).status_code == 400
    assert SavedFilter.objects.exists()


@pytest.mark.parametrize(
    ("query", "name", "cause"),
    [
        ("q=a", "Ties", "already saved"),
        ("q=a", " ", "is required"),
        ("q=a", "x" * 61, "at most 60"),
        ("status=nope", "Bad", "not valid"),
        ("page=2", "Empty", "at least one"),
    ],
)
def test_a_refusal_says_why_and_keeps_the_name(viewer, query, name, cause):
    page = viewer.post(f"{SAVE}?{query}", {"name": name})
    assert cause in text_of(page)
    assert f'value="{name}"' in page.text
    assert SavedFilter.objects.get().query == "flag=tie&sort=oldest"
