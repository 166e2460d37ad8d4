"""A project in which everything that can happen to a case has happened."""

from unittest import mock

from tests.builders import claim, make_person, question, store, video
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.edits import leave_out, merge_answers
from verdicts.usecases.review.flags_and_assignments import comment_on, flag_case
from verdicts.usecases.work.aggregating import decide_all

# How to write a case, judgments for one verdict and for another, and those verdicts.
KINDS = {
    "claim": (claim, ["entailment"] * 3, ["contradiction"] * 4, "SUPPORTED", "REFUTED"),
    "video": (video, [0.9, 0.8, 0.95], [0.1, 0.2, 0.1, 0.05], "AI_GENERATED", "AUTHENTIC"),
    "question": (question, [42, 42, 41], [7, 7, 7, 8], "42", "7"),
}


def live_in(project):
    write, these, those, this, that = KINDS[project.kind]
    analyst = make_person("analyst-a", project)

    def case(id, judgments=these, **options):
        return store(project, write(id, *judgments, gold=this, metadata={"desk": "nörth"}), **options)

    case("plain")
    case("replaced")
    case("replaced", those, replace=True)
    case("grown", these[:2])
    case("grown")
    leave_out(case=case("left-out"), key="1", reason="Off topic.", by=analyst)
    if project.kind == "question":
        merge_answers(case=case("merged"), answer="41", into="42", by=analyst)
    comment_on(case=flag_case(case=case("flagged"), reason="Look.", by=analyst), text="Odd.", by=analyst)
    corrected = review_case(case=case("corrected"), by=analyst, verdict=this)
    review_case(case=corrected, by=analyst, verdict=that, note="On second thoughts.")
    review_case(case=case("reopened"), by=analyst, verdict=this)
    set_policy(project=project, settings={"second_review": True}, by=None)
    case("reopened", those, replace=True)
    review_case(case=case("waiting"), by=analyst, verdict=that, note="A first opinion.")
    with mock.patch(
        "verdicts.usecases.work.aggregating.aggregate_case", side_effect=RuntimeError("It broke.")
    ):
        case("failed")
    case("changed", these[:2])
    decide_all(project=project)
    case("changed", decide=False)
    case("pending", decide=False)
