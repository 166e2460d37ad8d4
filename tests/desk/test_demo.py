from aggregation.flags import Flag
from aggregation.labels import Kind
from verdicts.demo import load_demo
from verdicts.models import Case, Project


def test_the_demo_shows_every_kind_and_flag_and_says_that_it_is_invented(db):
    load_demo()
    assert {project.kind for project in Project.objects.all() if "invented" in project.name} == set(Kind)
    assert {flag for case in Case.objects.all() for flag in case.flags} == set(Flag)
    assert {case.status for case in Case.objects.all()} == {"decided", "needs_review"}
    assert all("Invented" in case.metadata["note"] for case in Case.objects.all())


def test_loading_the_demo_again_changes_nothing(db):
    load_demo()
    before = list(Case.objects.values_list("pk", "revision"))
    load_demo()
    assert list(Case.objects.values_list("pk", "revision")) == before
