import pytest

from tests.builders import claim, make_person, make_project, store
from tests.pages.reading import listed, text_of
from verdicts.models import Case, Role
from verdicts.usecases.review import bulk_actions

LIST = "/projects/claims/cases/"


@pytest.fixture
def lead(browser_as, claims):
    store(claims, claim("a"), claim("b"), claim("c"), claim("d", "contradiction", "contradiction"))
    return browser_as(claims, Role.LEAD)


def numbers(*ids):
    return list(Case.objects.filter(external_id__in=ids).values_list("pk", flat=True))


def flagged():
    return sorted(Case.objects.filter(holds__has="flagged").values_list("external_id", flat=True))


def test_ticked_cases_are_flagged_and_other_projects_ids_are_ignored(lead):
    store(make_project("other", "claim"), claim("foreign"))
    sent = {"case": [*numbers("a", "foreign"), "x", "9" * 30], "reason": "Check the date."}
    page = lead.post(f"{LIST}flag/?sort=id", sent, follow=True)
    assert page.redirect_chain == [(f"{LIST}?sort=id", 302)]
    assert "Flagged 1 case." in text_of(page)
    assert flagged() == ["a"]


def test_all_matching_cases_are_flagged_though_flagging_takes_them_out_of_the_filter(lead, monkeypatch):
    monkeypatch.setattr(bulk_actions, "_CHUNK", 2)
    lead.post(f"{LIST}flag/?status=decided&verdict=SUPPORTED", {"scope": "matching", "reason": "Audit."})
    assert flagged() == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("query", "scope", "cause"),
    [
        ("", "matching", "at most 3"),
        ("status=nope", "matching", "not valid"),
        ("", "ticked", "none is selected"),
    ],
)
def test_a_refusal_changes_nothing_and_keeps_the_reason(lead, monkeypatch, query, scope, cause):
    monkeypatch.setattr(bulk_actions, "BULK_LIMIT", 3)
    page = lead.post(f"{LIST}flag/?{query}", {"scope": scope, "reason": "Audit."})
    assert page.status_code == 400
    assert cause in text_of(page)
    assert 'value="Audit."' in page.text
    assert flagged() == []


def test_a_missing_reason_keeps_the_ticks(lead):
    page = lead.post(f"{LIST}flag/", {"case": numbers("b")})
    assert "Reason: is required" in text_of(page)
    assert 'aria-label="Select b" checked' in " ".join(page.text.split())


def test_a_lead_assigns_and_unassigns(lead, claims):
    ana = make_person("ana", claims)
    lead.post(f"{LIST}assign/", {"case": numbers("a", "b"), "assignee": ana.pk})
    page = lead.get(LIST, {"assignee": "ana"})
    assert listed(page) == ["b", "a"]
    page = lead.post(f"{LIST}assign/", {"scope": "matching", "unassign": ""}, follow=True)
    assert "Unassigned 2 cases." in text_of(page)
    assert not claims.cases.filter(assignee=ana).exists()


def test_a_viewer_cannot_be_assigned(lead, claims):
    viewer = make_person("vi", claims, Role.VIEWER)
    page = lead.post(f"{LIST}assign/", {"scope": "matching", "assignee": viewer.pk})
    assert "choose a member who can review" in text_of(page)
    assert not claims.cases.filter(assignee=viewer).exists()


@pytest.mark.parametrize(("role", "action"), [(Role.VIEWER, "flag"), (Role.ANALYST, "assign")])
def test_each_action_needs_its_role(browser_as, claims, role, action):
    assert browser_as(claims, role).post(f"{LIST}{action}/").status_code == 403


def test_following_a_link_to_an_action_only_shows_the_list(lead):
    assert lead.get(f"{LIST}flag/?scope=matching&reason=x").status_code == 302
    assert flagged() == []
