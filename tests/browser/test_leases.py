import pytest

from tests.browser.steps import eventually, ready, start_reviewing
from tests.builders import make_person, store
from tests.pages.reviewing import doubtful
from verdicts.models import Case
from verdicts.usecases.review.queue import lease_next
from verdicts.web.reviewing import actions


def is_leased():
    return Case.objects.get().is_leased


@pytest.fixture
def releases(monkeypatch):
    """Whether the case was still leased after each page that said it was leaving."""
    seen, release = [], actions.release_lease

    def watched(**arguments):
        release(**arguments)
        seen.append(is_leased())

    monkeypatch.setattr(actions, "release_lease", watched)
    return seen


@pytest.fixture
def served(tab, claims):
    store(claims, doubtful())
    start_reviewing(tab, claims)
    return tab


@pytest.mark.parametrize("is_cached", [True, False], ids=["cached", "fetched again"])
def test_back_gives_the_case_up_and_forward_takes_it_again(served, claims, is_cached):
    devtools = served.context.new_cdp_session(served)
    devtools.send("Network.enable")
    devtools.send("Network.setCacheDisabled", {"cacheDisabled": not is_cached})
    for _ in range(2):
        served.go_back()
        eventually(served, lambda: not is_leased())
        served.go_forward()
        eventually(served, is_leased)
    assert lease_next(project=claims, user=make_person("ben", claims)) is None


def test_a_case_is_not_free_for_a_moment_while_its_page_is_reloaded(served, releases):
    for count in (1, 2):
        served.reload()
        eventually(served, lambda count=count: len(releases) == count)
    assert releases == [True, True]


@pytest.mark.parametrize("closed", [0, 1], ids=["older", "newer"])
def test_a_case_is_kept_until_its_last_tab_has_left(served, releases, closed):
    tabs = [served, served.context.new_page()]
    tabs[1].goto(served.url)
    ready(tabs[1])
    tabs.pop(closed).close(run_before_unload=True)
    eventually(tabs[0], lambda: releases)
    tabs[0].goto("/")
    eventually(tabs[0], lambda: len(releases) == 2)
    assert releases == [True, False]
