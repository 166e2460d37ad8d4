import pytest

from tests.builders import make_person, make_project, store, url_of
from tests.learning.desk import change
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import doubtful, press
from tests.team.steps import browser_of, copy_of, rule
from tests.team.test_urgency import audit
from verdicts.models import Role
from verdicts.usecases.operating.deleting import delete_case, delete_project
from verdicts.usecases.review.flags_and_assignments import assign_cases, comment_on, flag_case
from verdicts.usecases.review.inbox import clear_notices, notices_of


@pytest.fixture
def case(claims):
    return store(claims, doubtful())


def inbox(user):
    return [(each.kind, each.author, each.text) for each in notices_of(user)]


def home(user):
    return text_of(browser_of(user).get("/"))


def test_assignments_are_in_the_inbox_until_they_are_decided(case, claims, ana, lea):
    assert "Inbox" not in home(ana)
    assign_cases(project=claims, cases=claims.cases.all(), to=ana, by=lea)
    assert ("1 case assigned to you" in home(ana), "Inbox" in home(lea)) == (True, False)
    rule(case, ana)
    assert "Inbox" not in home(ana)


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("@bo look", True),
        ("Ask (@Bo).", True),
        ("cc @bo. @bo!", True),
        ("ana@bo", False),
        ("@bob", False),
        ("x.com/@bo", False),
    ],
)
def test_a_mention_reaches_the_person_once(case, ana, bo, text, is_told):
    comment_on(case=case, text=text, by=ana)
    assert inbox(bo) == [("mentioned", "ana", text)] * is_told


def test_a_name_that_is_an_address_can_be_mentioned_and_an_outsider_cannot(case, claims, ana):
    member, outsider = (
        make_person("cy@news.example", claims),
        make_person("dee", make_project("other", "claim")),
    )
    page = press(
        browser_of(ana).get(case_url(case)), "flag-case", note="<b>@cy@news.example</b>, @dee and @ana"
    )
    assert (len(inbox(member)), inbox(outsider), inbox(ana)) == (1, [], [])
    assert "Nobody was told of @dee:" in text_of(page)
    assert "&lt;b&gt;@cy" in browser_of(member).get("/").text


def test_a_reversal_is_told_and_a_correction_or_an_agreement_is_not(case, ana, bo, lea):
    rule(case, ana, "UNCERTAIN")
    rule(case, ana)
    rule(case, bo)
    assert inbox(ana) == []
    rule(case, lea, "SUPPORTED", "The archive has it.")
    assert inbox(ana) == inbox(bo) == [("reversed", "lea", "The archive has it.")]
    assert "lea reversed your decision and chose “Supported”" in home(ana)


def test_of_two_who_disagree_the_one_whom_the_lead_does_not_follow_is_told(case, claims, ana, bo, lea):
    change(claims, second_review=True)
    rule(claims.cases.get(), ana)
    rule(claims.cases.get(), bo, "SUPPORTED")
    assert inbox(ana) == []
    rule(claims.cases.get(), lea, "SUPPORTED")
    assert (len(inbox(ana)), inbox(bo)) == (1, [])


def test_a_mention_in_a_first_review_waits_for_the_second(case, claims, ana, bo):
    change(claims, second_review=True)
    rule(claims.cases.get(), ana, note="Plainly fake, @bo")
    assert (inbox(bo), clear_notices(user=bo, up_to=10**9)) == ([], 0)
    rule(claims.cases.get(), bo)
    assert inbox(bo) == [("mentioned", "ana", "Plainly fake, @bo")]


def test_a_reversal_is_held_back_during_an_audit(case, claims, ana, bo, lea):
    rule(case, ana)
    rule(case, bo, "SUPPORTED")
    audit(claims.cases.all())
    assert inbox(ana) == []
    assert "reversed" not in browser_of(lea).get("/projects/claims/export.jsonl").getvalue().decode()


def test_clearing_leaves_what_came_since_and_what_is_others(case, ana, bo, lea):
    for text in ("@bo one", "@bo @lea two"):
        comment_on(case=case, text=text, by=ana)
    browser = browser_of(bo)
    newest = browser.get("/").context["inbox"].newest
    comment_on(case=case, text="@bo three", by=ana)
    browser.post("/inbox/clear/", {"up_to": newest, "notice": lea.notices.get().pk})
    assert ([text for *_, text in inbox(bo)], len(inbox(lea))) == (["@bo three"], 1)


def test_a_key_reads_and_clears_its_inbox(case, claims, ana, api_as):
    bot = api_as(claims, Role.ANALYST, "bot")
    bot.post(url_of(case) + "reviews/", {"verdict": "SUPPORTED"})
    rule(case, ana, note="Not so, @bot")
    first = bot.get("/api/v1/inbox/?page_size=1").json()
    entries = first["results"] + bot.get(first["next"]).json()["results"]
    assert [(each["kind"], each["case"], each["by"]) for each in entries] == [
        ("mentioned", "c-1", "ana"),
        ("reversed", "c-1", "ana"),
    ]
    assert bot.post("/api/v1/inbox/clear/", {"ids": [each["id"] for each in entries]}).json() == {
        "cleared": 2
    }


def test_what_is_not_cleared_comes_back_from_an_export(case, claims, ana, bo, lea):
    flag_case(case=case, reason="@ana cleared", by=bo)
    clear_notices(user=ana, up_to=10**9)
    rule(case, ana)
    comment_on(case=case, text="@ana kept", by=bo)
    rule(case, lea, "SUPPORTED", "Wrong.")
    before = inbox(ana)
    copy_of(claims)
    delete_project(project=claims, by=lea)
    assert inbox(ana) == before == [("reversed", "lea", "Wrong."), ("mentioned", "bo", "@ana kept")]


def test_nothing_is_left_of_a_deleted_case_or_for_someone_who_has_left(case, claims, ana, bo, lea):
    rule(case, ana, note="@bo @lea")
    bo.memberships.all().delete()
    assert (inbox(bo), len(inbox(lea))) == ([], 1)
    delete_case(case=case, by=lea)
    assert inbox(lea) == []
