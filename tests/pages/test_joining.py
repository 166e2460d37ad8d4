import pytest
from django.test import Client
from django.utils import timezone

from tests.builders import PASSWORD, make_person
from tests.pages.reading import text_of
from verdicts.models import Invitation, Membership, Role, User
from verdicts.usecases.people.invitations import invite, invite_first_person

ACCOUNT = {"username": "ana", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(claims):
    return f"/join/{invite(project=claims, role=Role.VIEWER, by=make_person('admin'))}/"


def test_the_first_link_makes_an_administrator_and_signs_them_in(client, db):
    assert client.post(f"/join/{invite_first_person()}/", ACCOUNT).url == "/"
    assert User.objects.get().is_superuser
    assert "No projects yet" in text_of(client.get("/"))


def test_a_project_link_gives_its_role_and_no_more(client, link):
    assert client.post(link, ACCOUNT).url == "/projects/claims/"
    membership = Membership.objects.get()
    assert (membership.role, membership.user.is_superuser) == (Role.VIEWER, False)


def test_a_link_works_once(client, link):
    client.post(link, ACCOUNT)
    response = Client().post(link, ACCOUNT | {"username": "second"})
    assert response.status_code == 410
    assert "no longer works" in text_of(response)
    assert not User.objects.filter(username="second").exists()


def test_an_expired_link_explains_itself(client, link):
    Invitation.objects.update(expires_at=timezone.now())
    assert "has expired" in text_of(client.get(link))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password1": "password", "password2": "password"}, "too common"),
        ({"username": "ADMIN"}, "already exists"),
    ],
)
def test_a_refused_account_leaves_the_link_working(client, link, change, message):
    assert message in text_of(client.post(link, ACCOUNT | change))
    assert client.post(link, ACCOUNT).status_code == 302


def test_a_signed_in_person_accepts_with_a_button(browser_as, videos, link):
    client = browser_as(videos)
    assert "Accept as analyst" in text_of(client.get(link))
    assert client.get("/projects/claims/").status_code == 404
    assert client.post(link, follow=True).context["project"].slug == "claims"
