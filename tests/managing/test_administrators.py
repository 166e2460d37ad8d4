import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.test import Client

from tests.builders import PASSWORD, claim, make_person, store, video
from tests.pages.reading import text_of
from tests.programs import in_threads
from verdicts.models import Case, Invitation, Membership, Role, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.invitations import accept, find_invitation, invite
from verdicts.usecases.people.keys import create_key
from verdicts.usecases.people.members import administrators, deactivate, demote, reactivate
from verdicts.usecases.review.queue import renew_lease
from verdicts.web.accounts import PasswordForm


@pytest.fixture
def admin(browser_as):
    return browser_as(username="admin")


def signed_in(user):
    browser = Client()
    browser.force_login(user)
    return browser


def set_administrator(browser, user, value):
    return browser.post(
        f"/administration/people/{user.pk}/administrator/", {"administrator": value}, follow=True
    )


def give_work(user, claims, videos):
    for case in (store(claims, claim()), store(videos, video())):
        renew_lease(case=case, user=user)
    Case.objects.update(assignee=user)


def work():
    return list(Case.objects.order_by("pk").values_list("lease_holder", "assignee"))


def test_a_person_is_promoted_and_demoted_with_effect_at_once(admin, claims):
    ana = make_person("ana", claims)
    browser = signed_in(ana)
    for value, status in [("true", 200), ("true", 200), ("false", 403), ("false", 403)]:
        set_administrator(admin, ana, value)
        assert browser.get("/administration/").status_code == status
    assert browser.get("/projects/claims/").status_code == 200


def test_a_deactivated_person_is_not_promoted(admin, claims):
    ana = make_person("ana", claims)
    deactivate(user=ana, by=administrators().get())
    assert "Only a person who can sign in" in text_of(set_administrator(admin, ana, "true"))
    assert not User.objects.get(pk=ana.pk).is_superuser


def test_a_demoted_person_gives_back_what_they_can_no_longer_review(admin, claims, videos):
    ben = make_person("ben")
    Membership.objects.create(project=claims, user=ben, role=Role.ANALYST)
    give_work(ben, claims, videos)
    invite(project=None, by=ben)
    invite(project=videos, role=Role.LEAD, by=ben)
    create_key(name="ops", project=None, by=ben)
    create_key(name="nightly", project=claims, by=ben)

    said = text_of(set_administrator(admin, ben, "false"))

    assert work() == [(ben.pk, ben.pk), (None, None)]
    assert not Invitation.objects.exists()
    assert f"until they are revoked: ops (administrator), nightly ({claims.name})." in said


def test_an_administrator_steps_down_unless_they_are_the_last_who_can_sign_in(admin):
    me, ben = administrators().get(), make_person("ben")
    create_key(name="ops", project=None)
    deactivate(user=ben, by=me)
    assert "The desk needs an administrator" in text_of(set_administrator(admin, me, "false"))

    reactivate(user=ben)

    assert set_administrator(admin, me, "false").redirect_chain == [("/", 302)]
    assert list(administrators()) == [ben]


@pytest.mark.parametrize(
    "moves",
    [
        [(demote, 0, 1), (demote, 1, 0)],
        [(demote, 0, 0), (demote, 1, 1)],
        [(demote, 0, 1), (deactivate, 1, 0)],
        [(demote, 0, 0), (deactivate, 1, 0)],
    ],
)
def test_two_who_act_at_once_leave_an_administrator(transactional_db, moves):
    pair = [make_person("ana"), make_person("ben")]

    def move(number):
        act, user, by = moves[number]
        try:
            act(user=pair[user], by=pair[by])
        except Conflict:
            return "refused"
        return "done"

    assert sorted(in_threads(move, 2)) == ["done", "refused"]
    assert administrators().count() == 1


def test_a_request_under_way_does_not_undo_a_demotion(claims):
    admin, ben, new = make_person("admin"), make_person("ben"), "quite another passphrase"
    form = PasswordForm(ben, {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert form.is_valid()
    demote(user=User.objects.get(pk=ben.pk), by=admin)

    form.save()
    accept(invitation=find_invitation(invite(project=claims, role=Role.VIEWER, by=admin)), user=ben)

    assert list(administrators()) == [admin]


@pytest.mark.parametrize("secret_is_rotated", [False, True])
def test_reactivating_does_not_revive_a_sign_in(admin, claims, settings, secret_is_rotated):
    ana = make_person("ana", claims)
    for _ in range(2):
        old = Client()
        old.post("/sign-in/", {"username": "ana", "password": PASSWORD})
        assert old.get("/").status_code == 200
        for value in ("false", "true"):
            admin.post(f"/administration/people/{ana.pk}/active/", {"active": value})
        if secret_is_rotated:
            settings.SECRET_KEY_FALLBACKS = [settings.SECRET_KEY]
            settings.SECRET_KEY += "x"
        assert old.get("/").status_code == 302


def test_a_stored_session_holds_unless_its_person_was_deactivated(claims):
    ana = make_person("ana", claims)
    browser = signed_in(ana)
    assert browser.session["_auth_user_hash"] == AbstractBaseUser.get_session_auth_hash(ana)

    reactivate(user=ana)
    assert browser.get("/").status_code == 200

    User.objects.update(is_active=False)
    reactivate(user=ana)
    assert browser.get("/").status_code == 302


def test_signing_out_gives_back_leases_everywhere_and_keeps_assignments(claims, videos):
    ana, ben = make_person("ana"), make_person("ben")
    give_work(ana, claims, videos)
    renew_lease(case=store(claims, claim("other")), user=ben)
    browser = signed_in(ana)

    for _ in range(2):
        assert browser.post("/sign-out/").url.startswith("/sign-in/")

    assert work() == [(None, ana.pk), (None, ana.pk), (ben.pk, None)]
    assert browser.get("/").status_code == 302
