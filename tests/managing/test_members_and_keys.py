import re
from functools import partial

import pytest
from django.core.management import call_command
from django.test import Client

from tests.builders import PASSWORD, claim, make_person, store
from tests.pages.reading import text_of
from verdicts.models import ApiKey, Invitation, Role, User
from verdicts.usecases.people.access import role_in
from verdicts.usecases.people.invitations import find_invitation, invite
from verdicts.usecases.people.keys import create_key, user_of_key
from verdicts.usecases.people.members import change_role, deactivate, demote, remove_member
from verdicts.usecases.review.queue import renew_lease

SETTINGS = "/projects/claims/settings/"


@pytest.fixture
def lead(browser_as, claims):
    return browser_as(claims, Role.LEAD, "lea")


@pytest.mark.parametrize(("change", "role"), [("role", Role.VIEWER), ("remove", None)])
def test_a_former_lead_gives_back_work_and_their_links_stop(lead, claims, change, role):
    other = make_person("other", claims, Role.LEAD)
    token = invite(project=claims, role=Role.LEAD, by=other)
    renew_lease(case=store(claims, claim()), user=other)
    claims.cases.update(assignee=other)
    lead.post(f"{SETTINGS}members/{other.pk}/{change}/", {"role": "viewer"})
    assert role_in(claims, other) == role
    assert claims.cases.values_list("lease_holder", "assignee").get() == (None, None)
    assert find_invitation(token) is None


def test_the_last_lead_cannot_leave(lead):
    response = lead.post(f"{SETTINGS}members/{User.objects.get().pk}/remove/", follow=True)
    assert "A project needs a lead" in text_of(response)


def test_people_never_get_the_ingest_role(lead, claims):
    other = make_person("other", claims)
    lead.post(f"{SETTINGS}members/{other.pk}/role/", {"role": "ingest"})
    lead.post(f"{SETTINGS}members/", {"role": "ingest"})
    assert (role_in(claims, other), Invitation.objects.count()) == (Role.ANALYST, 0)


def test_a_link_is_shown_once_and_can_be_revoked(lead):
    link = lead.post(f"{SETTINGS}members/", {"role": "viewer"}).context["link"]
    assert link not in lead.get(f"{SETTINGS}members/").text
    assert Client().get(link).status_code == 200
    lead.post(f"{SETTINGS}invitations/{Invitation.objects.get().pk}/revoke/")
    assert Client().get(link).status_code == 410


def test_a_key_is_shown_once_and_can_be_revoked(lead, claims):
    response = lead.post(f"{SETTINGS}keys/", {"name": "nightly", "role": "viewer"})
    key = response.context["secret"]
    assert key in response.text
    assert "no-store" in response["Cache-Control"]
    assert key not in lead.get(f"{SETTINGS}keys/").text + str(lead.cookies)
    assert role_in(claims, user_of_key(key)) == Role.VIEWER
    lead.post(f"{SETTINGS}keys/{ApiKey.objects.get().pk}/revoke/")
    assert user_of_key(key) is None


def test_a_lead_cannot_revoke_another_projects_key(lead, videos, api_as):
    api_as(videos)
    assert lead.post(f"{SETTINGS}keys/{ApiKey.objects.get().pk}/revoke/").status_code == 404


def test_an_administrator_invites_another_and_manages_their_keys(browser_as):
    admin = browser_as()
    link = admin.post("/administration/", {"invite": ""}).context["link"]
    assert "makes you an administrator" in text_of(Client().get(link))
    key = admin.post("/administration/", {"name": "ops"}).context["secret"]
    assert user_of_key(key).is_superuser
    admin.post(f"/administration/keys/{ApiKey.objects.get().pk}/revoke/")
    assert user_of_key(key) is None


def test_an_administrator_deactivates_others_but_not_themselves(browser_as, claims):
    admin, other = browser_as(username="admin"), Client()
    other.force_login(make_person("other", claims))
    for user in User.objects.all():
        admin.post(f"/administration/people/{user.pk}/active/", {"active": "false"})
    assert (admin.get("/").status_code, other.get("/").status_code) == (200, 302)


def test_a_person_changes_their_password(lead):
    new = "quite another passphrase"
    lead.post("/account/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert User.objects.get().check_password(new)


def test_keys_say_where_they_came_from(lead):
    call_command("create_key", "old", project="claims")
    ApiKey.objects.update(is_from_command_line=False)
    call_command("create_key", "cron", project="claims")
    page = text_of(lead.post(f"{SETTINGS}keys/", {"name": "nightly", "role": "viewer"}))
    assert re.search(
        "nightly .* Made by lea.* cron .* Made on the command line.* old .* Maker not recorded", page
    )
    assert "Its maker" not in page


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (deactivate, "is deactivated"),
        (remove_member, "has left this project"),
        (partial(change_role, role=Role.ANALYST), "is no longer a lead"),
    ],
)
def test_a_key_outlasts_its_maker_and_says_so(lead, claims, videos, change, warning):
    maker = make_person("maker", claims, Role.LEAD)
    maker.memberships.create(project=videos, role=Role.LEAD)
    key = create_key(name="nightly", project=claims, by=maker)
    change(user=maker, by=make_person("admin"), **({} if change is deactivate else {"project": claims}))
    assert f"Its maker {warning}" in text_of(lead.get(f"{SETTINGS}keys/"))
    assert user_of_key(key)


def test_an_administrators_key_says_when_its_maker_is_demoted(browser_as):
    page = text_of(browser_as(username="maker").post("/administration/", {"name": "ops"}))
    assert ("Made by maker" in page, "Its maker" in page) == (True, False)
    admin = browser_as(username="admin")
    demote(user=User.objects.get(username="maker"), by=User.objects.get(username="admin"))
    assert "Its maker is no longer an administrator" in text_of(admin.get("/administration/"))


def test_a_lead_is_told_who_can_delete_the_project(lead):
    deactivate(user=make_person("gone"), by=make_person("admin"))
    create_key(name="ops", project=None)
    assert "Only an administrator can delete this project: admin." in text_of(lead.get(SETTINGS))
