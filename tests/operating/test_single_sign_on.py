import httpx
import pytest
from django.test import Client
from joserfc.jwk import ECKey

from tests.builders import make_person
from tests.operating.provider import SignOnProvider
from tests.servers import free_port
from verdicts.models import User
from verdicts.site.environment import Provider, sign_on_provider
from verdicts.usecases.people.invitations import invite
from verdicts.web.openid import client_of


@pytest.fixture(autouse=True)
def provider(db, settings, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    client_of.cache_clear()
    provider = SignOnProvider()
    settings.OIDC = Provider(provider.issuer, "desk", "secret")
    yield provider
    provider.server.shutdown()


def callback_for(client, subject, query=""):
    address = client.get(f"/sso/?{query}")["Location"]
    return httpx.post(address, data={"sub": subject}, trust_env=False).headers["Location"]


def sign_on(subject, query="", client=None):
    client = client or Client()
    reply = client.get(callback_for(client, subject, query))
    return reply, User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_an_invited_person_joins_and_can_come_back(claims, client):
    token = invite(project=claims, role="analyst", by=make_person("lead"))
    assert f"/sso/?invitation={token}" in client.get(f"/join/{token}/").text

    _, joined = sign_on("ana@example.org", f"invitation={token}")
    reply, returned = sign_on("ana@example.org", "next=/projects/claims/")

    assert (joined.username, joined.memberships.get().role) == ("ana@example.org", "analyst")
    assert (returned, reply["Location"], joined.has_usable_password()) == (joined, "/projects/claims/", False)
    assert sign_on("ana@example.org", "next=//elsewhere.example/")[0]["Location"] == "/"


def test_the_same_name_does_not_take_over_an_account(claims):
    owner = make_person("ana@example.org")

    reply, stranger = sign_on("ana@example.org")
    _, invited = sign_on("ana@example.org", f"invitation={invite(project=claims, role='viewer', by=owner)}")

    assert (reply.status_code, stranger, "no account here yet" in reply.text) == (403, None, True)
    assert (invited.username, invited.is_superuser) == ("ana@example.org-2", False)


def test_a_person_connects_their_account_and_is_shut_out_once_deactivated(browser_as):
    _, user = sign_on("someone", client=browser_as())
    assert sign_on("someone")[1] == user
    assert "another account" in sign_on("someone", client=browser_as(username="other"))[0].text

    User.objects.filter(pk=user.pk).update(is_active=False)

    assert sign_on("someone")[1] is None


def test_a_callback_for_another_browser_is_refused(browser_as):
    sign_on("someone", client=browser_as())

    assert Client().get(callback_for(Client(), "someone")).status_code == 400


@pytest.mark.parametrize(
    "claims", [{"nonce": "a"}, {"aud": "a"}, {"iss": "https://a.example"}, {"exp": 1}, {}]
)
def test_a_false_id_token_is_refused(browser_as, provider, claims):
    sign_on("someone", client=browser_as())
    provider.false_claims = claims
    if not claims:
        provider.signing_key = ECKey.generate_key()

    reply, user = sign_on("someone")

    assert (reply.status_code, user) == (400, None)
    assert ("another issuer" in reply.text) == ("iss" in claims)


def test_a_provider_that_is_away_gives_a_clear_page(client, settings):
    settings.OIDC = settings.OIDC._replace(issuer=f"http://127.0.0.1:{free_port()}")

    assert "did not answer" in client.get("/sso/").text


def test_a_wrong_issuer_is_named_before_anyone_is_sent_to_it(client, provider, settings):
    provider.described = {"issuer": f"{provider.issuer}/{{tenantid}}"}

    def page_for(path):
        settings.OIDC = settings.OIDC._replace(issuer=provider.issuer + path)
        return client.get("/sso/").text

    common = page_for("/common")
    assert (
        f"is {provider.issuer}/common, but the provider calls itself {provider.issuer}/{{tenantid}}" in common
    )
    assert ("your own tenant" in common, "Try again" in common) == (True, False)
    assert "/realm, and no provider describes itself there" in page_for("/realm")


def test_the_secret_is_posted_to_a_provider_that_offers_only_that(browser_as, provider):
    provider.takes_secret_in = "form"
    provider.described = {"token_endpoint_auth_methods_supported": ["private_key_jwt", "client_secret_post"]}

    assert sign_on("someone", client=browser_as())[0].status_code == 302


def test_the_operator_can_say_how_the_secret_is_sent(browser_as, provider, settings, monkeypatch):
    provider.takes_secret_in, browser = "form", browser_as()
    assert "set VERDICTS_OIDC_AUTH_METHOD" in sign_on("someone", client=browser)[0].text

    given = {"ISSUER": provider.issuer, "CLIENT_ID": "desk", "CLIENT_SECRET": "secret"}
    for name, value in (given | {"AUTH_METHOD": "client_secret_post"}).items():
        monkeypatch.setenv(f"VERDICTS_OIDC_{name}", value)
    settings.OIDC = sign_on_provider()

    assert sign_on("someone", client=browser)[0].status_code == 302
