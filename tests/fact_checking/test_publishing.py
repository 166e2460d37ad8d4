import json
import re

import pytest
from django.test import Client

from tests.builders import make_person, make_project, store
from tests.fact_checking.desk import BRIDGE, CASES, SOURCE, act, audit, decide, passage, tip, use_policy
from tests.importing.files import exported, lines, run_import
from tests.pages.reading import case_url, text_of
from verdicts.formats.write_ups import as_html, citation_of, cited_keys
from verdicts.models import Case, FactCheck, Role
from verdicts.usecases.operating.deleting import delete_project

ARTICLE = "https://newsroom.example/bridge"
EVIDENCE = [passage("supports", "Trams crossed it from 1932."), passage("neutral", "A private aside.")]
DRAFT = {
    "body": "It **did** open then.[@added-1] Trams used it.[@0]",
    "claimant": "The mayor",
    "claimed_on": "2026-03-01",
    "claim_url": "https://town.example/speech",
}


@pytest.fixture
def url(claims, ana):
    """A claim that is decided and drafted."""
    url = tip(ana, evidence=EVIDENCE, metadata={"tipster": "A private person"})
    act(ana, url, "sources", 201, **SOURCE)
    decide(ana, url)
    assert ana.put(url + "write-up/", DRAFT).status_code == 200
    return url


def publish(lead, url, /, **body):
    reply = lead.post(url + "publish/", body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def claim_reviews(api, **filters):
    return json.loads(api.get("/api/v1/projects/claims/export.claimreview", filters).getvalue())


def outdated(api):
    return [case["id"] for case in api.get(CASES, {"published": "outdated"}).json()["results"]]


def test_the_export_has_the_newsrooms_address_the_reasoning_and_the_sources(url, ana, lead):
    decide(ana, tip(ana, "unpublished"))
    assert ["reviewBody" in item for item in claim_reviews(lead)] == [False, False]
    publish(lead, url, url=ARTICLE)
    [item] = claim_reviews(lead, published="true")
    assert (item["url"], item["reviewBody"]) == (ARTICLE, "It did open then.[1] Trams used it.[2]")
    assert [each["url"] for each in item["citation"]] == [SOURCE["url"], "https://news.example/a"]
    assert item["itemReviewed"]["author"] == {"@type": "Person", "name": "The mayor"}
    assert (item["itemReviewed"]["datePublished"], len(claim_reviews(lead))) == ("2026-03-01", 2)


def test_nothing_is_public_unless_the_operator_allows_it_and_a_lead_has_published_it_there(
    url, lead, settings
):
    page = f"/fact-checks/claims/{FactCheck.objects.get().token}/"
    assert lead.post(url + "publish/", {}).json()["errors"][0]["path"] == "url"
    settings.PUBLIC_PAGES = True
    assert Client().get(page).status_code == 404
    publish(lead, url, url=ARTICLE)
    assert Client().get(page).status_code == 404
    publish(lead, url, url="")
    assert Client().get(page).status_code == 200
    settings.PUBLIC_PAGES = False
    assert Client().get(page).status_code == 404


def test_a_public_page_carries_its_claim_review_and_nothing_that_was_not_published(
    url, ana, lead, public_pages
):
    published = publish(lead, url)
    ana.put(url + "write-up/", {"body": "A private second draft."})
    page = Client().get(published["url"])
    [marked_up] = re.findall(r'ld\+json">(.*?)</script>', page.text)
    assert json.loads(marked_up) == published["claim_review"]
    assert f"The claim: {BRIDGE} Supported Claimed by The mayor on 1 March 2026" in text_of(page)
    assert not re.search(r"private|Checked in the|\b(ana|lea|tip)\b|/projects/", page.text)
    assert not page.cookies
    delete_project(project=Case.objects.get().project, by=make_person("admin"))
    assert Client().get(published["url"]).status_code == 404


def test_a_new_decision_changes_nothing_public_until_a_lead_corrects_it_with_a_note(
    claims, url, ana, lead, public_pages, browser_as
):
    address = publish(lead, url)["url"]
    assert (len(publish(lead, url)["editions"]), outdated(lead)) == (1, [])
    decide(ana, url, "REFUTED")
    assert ("Supported" in text_of(Client().get(address)), outdated(lead)) == (True, ["tip"])
    assert "1 published fact-check may need a correction" in text_of(
        browser_as(claims).get("/projects/claims/")
    )
    assert lead.post(url + "publish/", {}).json()["errors"][0]["path"] == "note"
    item = publish(lead, url, note="We misread the archive.")["claim_review"]
    assert (item["reviewRating"]["alternateName"], item["correction"][0]["text"]) == (
        "Refuted",
        "We misread the archive.",
    )
    assert ("We misread the archive." in text_of(Client().get(address)), outdated(lead)) == (True, [])


def test_a_reworded_claim_stays_published_as_it_was(claims, url, lead):
    publish(lead, url, url=ARTICLE)
    store(claims, {"id": "tip", "text": "Another claim.", "evidence": EVIDENCE}, replace=True)
    assert ([item["claimReviewed"] for item in claim_reviews(lead)], outdated(lead)) == ([BRIDGE], ["tip"])
    assert lead.post(url + "publish/", {"note": "Reworded."}).status_code == 409


def test_a_published_claim_cannot_be_deleted_until_it_is_withdrawn(url, lead, public_pages, browser_as):
    address = publish(lead, url)["url"]
    assert lead.delete(url).status_code == 409
    assert "withdraw that first" in text_of(
        browser_as().post(case_url(Case.objects.get(), "delete-case"), follow=True)
    )
    case = act(lead, url, "withdraw", note="Our source was forged.")
    assert [entry["kind"] for entry in case["history"][-3:]] == ["drafted", "published", "withdrawn"]
    page = Client().get(address)
    assert (page.status_code, "was forged" in page.text, claim_reviews(lead)) == (410, True, [])
    assert not re.search("Supported|ClaimReview|Trams", page.text)
    assert (lead.delete(url).status_code, Client().get(address).status_code) == (204, 404)


def test_nobody_saves_or_publishes_over_what_they_have_not_seen(url, ana, lead):
    seen = ana.get(url).json()["last_review"]
    ana.put(url + "write-up/", {"body": "Second.", "version": 1})
    decide(ana, url, "REFUTED")
    assert lead.put(url + "write-up/", {"body": "Mine.", "version": 1}).status_code == 409
    for stale in ({"version": 1}, {"last_review": seen}):
        assert lead.post(url + "publish/", {"url": ARTICLE} | stale).status_code == 409


def test_a_citation_must_name_a_passage_that_still_reads_as_it_did(claims, url, ana, lead, browser_as):
    assert "cites '7'" in ana.put(url + "write-up/", {"body": "See [@7]."}).json()["detail"]
    case = store(claims, {"id": "tip", "text": BRIDGE, "evidence": EVIDENCE[::-1]}, replace=True)
    assert "since been replaced" in lead.post(url + "publish/", {"url": ARTICLE}).json()["detail"]
    page = browser_as().post(case_url(case, "write-up"), DRAFT | {"act": "publish", "url": ARTICLE})
    assert ("since been replaced" in text_of(page), FactCheck.objects.get().editions) == (True, [])


def test_an_analyst_drafts_on_the_page_and_only_a_lead_publishes(claims, url, browser_as):
    page = case_url(Case.objects.get(), "write-up")
    sent = {"body": "New words.", "version": 1, "url": ARTICLE}
    browser = browser_as(claims)
    assert browser.post(page, sent | {"act": "publish"}).status_code == 403
    assert browser.post(page, sent).status_code == 302
    refused = browser_as(claims, Role.LEAD, "chief").post(
        page, sent | {"act": "publish", "body": "My words."}
    )
    assert ("My words." in refused.text, refused.context["form"]["version"].value()) == (True, 2)
    done = browser.post(page, sent | {"act": "publish", "version": 2}, follow=True)
    assert "Published as Supported" in text_of(done)


def test_an_auditor_reads_no_write_up_but_a_lead_can_still_withdraw_it(claims, url, lead, browser_as):
    publish(lead, url, url=ARTICLE)
    case, browser = audit("tip"), browser_as(claims, Role.LEAD)
    for path in (
        case_url(case),
        case_url(case, "write-up"),
        *(f"/projects/claims/export.{each}" for each in ("jsonl", "claimreview")),
    ):
        assert not re.search("open then|newsroom", browser.get(path).getvalue().decode())
    sealed, target = browser.get("/projects/claims/export.jsonl").getvalue(), make_project("target", "claim")
    assert run_import(target, lines(json.loads(sealed))).problems == []
    assert target.cases.get().fact_check.is_published
    browser.post(case_url(case, "write-up"), {"act": "withdraw", "note": "It is in doubt."})
    assert FactCheck.objects.get(case=case).state == "withdrawn"


def test_a_second_reviewer_reads_no_write_up_before_deciding(claims, ana, api_as):
    use_policy(claims, second_review=True)
    url, bo = tip(ana), api_as(claims, Role.ANALYST, "bo")
    decide(ana, url)
    ana.put(url + "write-up/", {"body": "It is true."})
    assert (
        b"It is true"
        not in bo.get(url + "write-up/").content + bo.get("/api/v1/projects/claims/export.jsonl").getvalue()
    )
    assert bo.put(url + "write-up/", {"body": "Mine."}).status_code == 409
    decide(bo, url)
    assert bo.get(url + "write-up/").json()["draft"]["body"] == "It is true."


def test_a_fact_check_comes_back_from_an_export_at_the_same_address(claims, url, ana, lead, public_pages):
    publish(lead, url)
    ana.put(url + "write-up/", DRAFT | {"claimant": "The deputy"})
    address = publish(lead, url, note="It was the deputy.")["url"]
    before, page = exported(claims), Client().get(address).text
    delete_project(project=claims, by=make_person("admin"))
    again = make_project("claims", "claim")
    assert run_import(again, lines(*before)).problems == []
    assert Client().get(address).text == page
    before[0]["history"]["fact_check"]["draft"]["citations"][0]["url"] = "javascript:alert(1)"
    assert "web address" in str(run_import(make_project("third", "claim"), lines(*before)).problems)


def test_a_write_up_cannot_bring_scripts_images_or_a_second_title():
    html = as_html(
        "# T\n<script>x</script> [a](javascript:x) ![i](https://a.example/i.png) `[@0]` [b](https://b.example)"
    )
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "p", "a", "code"}
    assert re.findall(r'href="(\w+)', html) == ["https", "https"]


@pytest.mark.parametrize("key", ["0", "doc 1: p*2*", "a]b\\", "<i>"])
def test_any_key_can_be_cited(key):
    assert cited_keys(f"See {citation_of(key)} and again {citation_of(key)}.") == [key]


def test_a_public_page_leads_to_where_it_has_moved_and_tells_of_a_withdrawal(url, lead, public_pages):
    address = publish(lead, url)["url"]
    publish(lead, url, url=ARTICLE)
    moved = Client().get(address)
    assert (moved.status_code, moved["Location"]) == (302, ARTICLE)
    act(lead, url, "withdraw", note="Our source was forged.")
    gone = Client().get(address)
    assert (gone.status_code, "was forged" in gone.text) == (410, True)


def test_what_was_only_ever_in_the_newsrooms_article_has_no_public_page(url, lead, public_pages):
    publish(lead, url, url=ARTICLE)
    act(lead, url, "withdraw", note="Our source was forged.")
    assert Client().get(f"/fact-checks/claims/{FactCheck.objects.get().token}/").status_code == 404


def test_an_appeal_leaves_a_fact_check_published_and_its_reversal_outdates_it(url, ana, lead):
    publish(lead, url, url=ARTICLE)
    act(ana, url, "appeal", reason="The mayor objects.")
    assert (len(claim_reviews(lead, published="true")), outdated(lead)) == (1, [])
    decide(lead, url, "REFUTED")
    assert outdated(lead) == ["tip"]
