from aggregation.flags import Flag
from tests.managing.test_editing_a_policy import opened


def test_a_stored_policy_that_does_not_name_the_guard_has_it_until_a_lead_unticks_it(browser_as, questions):
    stored = questions.policies.get().settings
    del stored["review_guesses"]
    questions.policies.create(version=2, settings=stored)
    client, address = browser_as(), f"/projects/{questions.slug}/settings/policy/"
    ticked = opened(client, address)["review_flags"]
    assert "guessed" in ticked

    for version, flags in enumerate([[flag for flag in ticked if flag != "guessed"], ticked], 3):
        client.post(address, opened(client, address) | {"review_flags": flags})
        rules = questions.policies.get(version=version).rules
        assert set(rules.reviewed_flags) == {*flags, Flag.SYNTHETIC_SEGMENT}


def test_only_questions_are_offered_the_guard(browser_as, claims):
    assert "guessed" not in opened(browser_as())["review_flags"]
