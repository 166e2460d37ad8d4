import pytest
from django.template.loader import render_to_string
from django.test import Client

from tests.builders import PASSWORD, claim, make_person, store, video
from tests.pages.reading import case_url, text_of

PROJECT_PAGES = ["/projects/claims/", "/projects/claims/cases/", "/projects/claims/cases/{pk}/"]


@pytest.mark.parametrize("path", ["/", *PROJECT_PAGES])
def test_pages_need_a_sign_in(client, claims, path):
    path = path.format(pk=store(claims, claim()).pk)
    assert client.get(path).url == f"/sign-in/?next={path}"


@pytest.mark.parametrize("path", [*PROJECT_PAGES, "/projects/claims/cases/{pk}/flag/"])
def test_an_outsider_is_told_that_there_is_nothing_here(browser_as, claims, videos, path):
    response = browser_as(videos).get(path.format(pk=store(claims, claim()).pk))
    assert response.status_code == 404
    assert "Nothing here" in text_of(response)


def test_a_case_cannot_be_reached_through_another_project(browser_as, claims, videos):
    foreign = store(videos, video())
    client = browser_as(claims)
    assert client.get(f"/projects/claims/cases/{foreign.pk}/").status_code == 404
    assert client.post(f"/projects/claims/cases/{foreign.pk}/flag/", {"reason": "x"}).status_code == 404


def test_home_lists_only_the_projects_of_the_person(browser_as, claims, videos):
    store(claims, claim("a"), claim("b", "neutral"))
    text = text_of(browser_as(claims).get("/"))
    assert "2 cases 1 to review" in text
    assert "Videos" not in text


def test_signing_in_and_out(client, claims):
    make_person("ana", claims)
    assert "correct username and password" in text_of(
        client.post("/sign-in/", {"username": "ana", "password": "no"})
    )
    assert client.post("/sign-in/", {"username": "ana", "password": PASSWORD}).url == "/"
    assert client.get("/sign-out/").status_code == 405
    client.post("/sign-out/")
    assert client.get("/").status_code == 302


def test_a_desk_with_no_people_says_where_the_first_link_is(client, db):
    assert "verdicts serve prints a one-time link" in text_of(client.get("/sign-in/"))


def test_an_unknown_host_tells_the_operator_to_set_the_public_url(client):
    response = client.get("/", headers={"host": "unknown.example"})
    assert response.status_code == 400
    assert "PUBLIC_URL" in response.text


def test_a_form_without_its_token_is_explained(claims):
    client = Client(enforce_csrf_checks=True)
    client.force_login(make_person("ana", claims))
    response = client.post(case_url(store(claims, claim()), "flag-case"), {"reason": "x"})
    assert response.status_code == 403
    assert "Nothing was changed" in text_of(response)


def test_the_server_error_page_needs_no_request_or_database():
    assert "Something went wrong" in render_to_string("500.html")
