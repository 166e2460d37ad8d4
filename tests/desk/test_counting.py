import random
from contextlib import suppress

import pytest

from aggregation.errors import InvalidInput
from tests.builders import claim, make_person, make_project, question, store
from verdicts.usecases.projects import configuring
from verdicts.usecases.review import edits, queue
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.flags_and_assignments import assign_cases, flag_case
from verdicts.usecases.store.case_counts import recount
from verdicts.usecases.work.aggregating import decide_all

KINDS = {"claim": (claim, ["supported", "refuted", "uncertain"]), "question": (question, ["1", "2", "3"])}


def counts(project):
    return set(project.counts.exclude(cases=0).values_list("facet", "minute", "name", "cases"))


@pytest.mark.parametrize("kind", KINDS)
def test_the_running_counts_match_a_recount_after_anything_that_a_desk_does(db, kind, monkeypatch):
    monkeypatch.setattr(configuring, "_AT_A_TIME", 3)
    chance, project, (build, labels) = random.Random(7), make_project("desk", kind), KINDS[kind]
    people = [make_person("one"), make_person("two")]
    store(project, build(0, *labels))
    actions = [
        lambda case, by: store(
            project, build(chance.randrange(8), *chance.choices(labels, k=3)), replace=True, decide=False
        ),
        lambda case, by: decide_all(),
        lambda case, by: flag_case(case=case, reason="Look", by=by),
        lambda case, by: review_case(case=case, verdict=chance.choice(labels), note="Because", by=by),
        lambda case, by: queue.escalate_case(case=case, reason="Hard", by=by),
        lambda case, by: edits.leave_out(case=case, key="0", reason="Spam", by=by),
        lambda case, by: assign_cases(project=project, cases=project.cases.filter(pk=case.pk), to=by, by=by),
        lambda case, by: configuring.set_policy(
            project=project, settings={"second_review": chance.random() < 0.3}, by=by
        ),
        lambda case, by: configuring.aggregate_again(project=project),
    ]
    facets = set()
    for action in chance.choices(actions, weights=[3, 5, 1, 5, 1, 1, 1, 1, 1], k=120):
        with suppress(InvalidInput):
            action(chance.choice(project.cases.order_by("pk")), chance.choice(people))
        running = counts(project)
        assert not project.counts.filter(facet="queued", cases=0).exists()
        recount(project)
        assert running == counts(project)
        facets |= {facet for facet, *_ in running}
    assert len(facets) == 10
