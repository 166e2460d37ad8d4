import logging

import pytest
from django.test import Client
from django.utils import timezone

from tests.builders import PASSWORD, make_person
from tests.pages.reading import text_of
from tests.programs import in_threads
from verdicts.models import Role, User
from verdicts.models.access import PasswordLink
from verdicts.site import logs
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.keys import create_key, user_of_key
from verdicts.usecases.people.members import deactivate, demote, promote, reactivate
from verdicts.usecases.people.passwords import find_password_link, make_password_link, use_password_link

NEW = "quite another passphrase"
CHOICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def admin(browser_as):
    return browser_as(username="admin")


@pytest.fixture
def ana(claims):
    return make_person("ana", claims)


@pytest.fixture
def link(admin, ana):
    return ask(admin, ana).context["link"]


def ask(browser, user):
    return browser.post(f"/administration/people/{user.pk}/password-link/", follow=True)


def has_password(password):
    return User.objects.get(username="ana").check_password(password)


def test_a_link_sets_the_password_once_and_ends_other_sign_ins(link, ana):
    here, elsewhere = Client(), Client()
    elsewhere.force_login(ana)
    assert 'value="ana"' in here.get(link).text
    assert (has_password(PASSWORD), elsewhere.get("/").status_code) == (True, 200)

    assert here.post(link, CHOICE, follow=True).context["user"] == ana

    assert (has_password(NEW), elsewhere.get("/").status_code) == (True, 302)
    assert Client().post(link, dict.fromkeys(CHOICE, PASSWORD)).status_code == 410
    assert has_password(NEW)


def test_a_link_is_shown_once_and_stored_hashed(admin, ana):
    response = ask(admin, ana)
    link = response.context["link"]
    assert link in response.text
    assert "no-store" in response["Cache-Control"]

    reloaded = admin.get(response.request["PATH_INFO"], follow=True)

    assert "New password for ana" in text_of(reloaded)
    assert link.split("/")[-2] not in f"{reloaded.text} {admin.cookies} {PasswordLink.objects.values().get()}"
    assert Client().get(link).status_code == 200


def test_a_weak_password_leaves_the_link_working(link):
    assert "too common" in text_of(Client().post(link, dict.fromkeys(CHOICE, "password")))
    assert Client().post(link, CHOICE).status_code == 302


def test_a_link_opened_by_someone_signed_in_changes_only_its_owners_password(admin, link, ana):
    assert admin.post(link, CHOICE, follow=True).context["user"] == ana
    assert User.objects.get(username="admin").check_password(PASSWORD)


@pytest.mark.parametrize(
    "event",
    [
        "expired",
        "replaced",
        "revoked",
        "password changed",
        "deactivated",
        "maker demoted",
        "maker deactivated",
    ],
)
def test_a_link_stops_for_good(admin, link, ana, event):
    maker, other = User.objects.get(username="admin"), make_person("other")
    found = find_password_link(link.split("/")[-2])
    match event:
        case "expired":
            PasswordLink.objects.update(expires_at=timezone.now())
        case "replaced":
            assert Client().get(ask(admin, ana).context["link"]).status_code == 200
        case "revoked":
            admin.post(f"/administration/people/{ana.pk}/password-link/revoke/")
        case "password changed":
            ana.set_password("a third passphrase")
            ana.save()
        case "deactivated":
            deactivate(user=ana, by=other)
            reactivate(user=ana)
        case "maker demoted":
            demote(user=maker, by=other)
            promote(user=maker, by=other)
        case "maker deactivated":
            deactivate(user=maker, by=other)
            reactivate(user=maker)

    assert Client().post(link, CHOICE).status_code == 410
    with pytest.raises(Conflict):
        use_password_link(link=found, password=NEW)
    assert not has_password(NEW)


def test_no_link_is_made_for_oneself_a_key_or_a_deactivated_person(admin, ana, claims):
    me = User.objects.get(username="admin")
    deactivate(user=ana, by=me)
    assert "on your account page" in text_of(ask(admin, me))
    assert "Reactivate ana first" in text_of(ask(admin, ana))
    assert (
        ask(admin, user_of_key(create_key(name="key", project=claims, role=Role.VIEWER))).status_code == 404
    )
    assert not PasswordLink.objects.exists()


def test_a_link_does_not_get_round_single_sign_on(admin, ana, settings):
    settings.OIDC = object()
    User.objects.filter(pk=ana.pk).update(identity="a" * 64)
    assert "link" in ask(admin, ana).context

    User.objects.filter(pk=ana.pk).update(password="!")
    assert "get round single sign-on" in text_of(ask(admin, ana))

    settings.OIDC = None
    Client().post(ask(admin, ana).context["link"], CHOICE)
    assert has_password(NEW)


def test_of_several_who_use_a_link_at_once_one_succeeds(transactional_db):
    link = find_password_link(make_password_link(user=make_person("ana"), by=make_person("admin")))

    def use(number):
        try:
            use_password_link(link=link, password=f"{NEW} {number}")
        except Conflict:
            return None
        return f"{NEW} {number}"

    [chosen] = filter(None, in_threads(use, 4))
    assert has_password(chosen)


@pytest.mark.parametrize("formatter", [logs.Text, logs.Json])
def test_the_token_stays_out_of_the_log(link, formatter, caplog):
    PasswordLink.objects.update(expires_at=timezone.now())
    with caplog.at_level(logging.WARNING, "django.request"):
        Client().get(link)
    written = "\n".join(map(formatter().format, caplog.records))
    assert "/new-password/[hidden]/" in written
    assert link.split("/")[-2] not in written


def test_the_sign_in_page_says_what_to_do(ana):
    text = text_of(Client().get("/sign-in/"))
    assert "Ask an administrator for a password link" in text
    assert "verdicts changepassword USERNAME" in text
