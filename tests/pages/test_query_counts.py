"""What each page costs. A number may rise for a reason, but never with the cases or their judgments."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import claim, make_person, make_project, question, store, video
from verdicts.usecases.review.decisions import review_case

BUILDERS = {
    "claim": lambda id_, size: claim(id_, *["entailment", "contradiction", "neutral"] * size),
    "video": lambda id_, size: video(id_, *[0.9, 0.1] * size),
    "question": lambda id_, size: question(id_, *[1, 2] * size),
}
OF_A_PROJECT = {"": 19, "cases/": 14, "queue/": 16}
# SQLite is asked whether it has the index of like claims.
OF_A_CASE = {"claim": 32 + (connection.vendor == "sqlite"), "video": 24, "question": 20}


@pytest.mark.parametrize("kind", BUILDERS)
def test_each_page_takes_its_number_of_queries(db, browser_as, kind):
    project, browser, ana = make_project("p", kind), browser_as(), make_person("ana")

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert browser.get(f"/projects/p/{path}").status_code == 200
        return len(captured)

    for size in (1, 12):
        case = store(project, *(BUILDERS[kind](f"{size}-{number}", size) for number in range(2 * size)))
        review_case(case=case, by=ana, verdict="uncertain", note="Seen")

        assert {path: queries(path) for path in OF_A_PROJECT} == OF_A_PROJECT
        assert queries(f"cases/{case.pk}/") == OF_A_CASE[kind]
