import json
from io import BytesIO

import pytest

from tests.builders import make_project, question
from tests.judges.desk import send, with_judge, work
from tests.judges.endpoint import refuses, says
from tests.media import CLIP
from tests.pages.reading import text_of
from verdicts.models import Judging
from verdicts.tasks import HANDLERS
from verdicts.usecases.work.jobs import run_next_job


@pytest.fixture
def judged(questions, api, endpoint):
    endpoint.script = [says("Answer: 42", "Answer: 42")]
    url = send(api, with_judge(questions, "chat", samples=2), {"id": "q", "text": "6 times 7?"})["url"]
    work()
    return url


def texts(case):
    return [each["text"] for each in case["candidates"]]


def test_the_earlier_judgments_stay_until_new_ones_have_come(judged, api, endpoint, browser_as):
    api.post(judged + "reviews/", {"verdict": "42"})
    waiting, browser = api.post(judged + "judge-again/").json(), browser_as()
    assert (waiting["status"], texts(api.get(judged).json())) == ("pending", ["Answer: 42"] * 2)
    assert "stays until the judge has answered" in text_of(browser.get(waiting["page"]))
    assert "with its judge already" in api.post(judged + "judge-again/").json()["detail"]

    endpoint.script = [says("Answer: 41"), refuses(404, "No such model")]
    work()
    failed = api.get(judged).json()
    assert (failed["status"], failed["final_verdict"], texts(failed)) == (
        "reviewed",
        "42",
        ["Answer: 42"] * 2,
    )
    assert "earlier judgments are kept. The endpoint answered 404" in text_of(browser.get(failed["page"]))

    endpoint.script = [says("Answer: 41")]
    api.post(judged + "retry/")
    work()
    done = api.get(judged).json()
    assert (done["status"], done["final_verdict"], texts(done)) == ("needs_review", "42", ["Answer: 41"] * 2)
    assert not Judging.objects.exists()


def test_the_same_answers_again_settle_the_case(judged, api, endpoint):
    endpoint.script = [says("Answer: 42", "Answer: 42")]
    api.post(judged + "judge-again/")
    work()

    assert (api.get(judged).json()["status"], endpoint.asked_for) == ("decided", [2, 2])


def test_what_a_sender_gives_meanwhile_comes_first(judged, api, endpoint):
    api.post(judged + "judge-again/")
    api.post("/api/v1/projects/questions/cases/?replace=true", question("q", 7, 7))
    work()

    assert (api.get(judged).json()["final_verdict"], len(endpoint.requests)) == ("7", 1)


def test_without_a_judge_the_earlier_judgments_decide_it_again(judged, questions, api):
    api.post(judged + "judge-again/")
    with_judge(questions, None)
    work()

    assert api.get(judged).json()["final_verdict"] == "42"


@pytest.mark.parametrize(("reply", "text"), [(says("7", "7"), "7"), (refuses(404), "Answer: 42")])
def test_either_outcome_survives_an_export(judged, api, endpoint, reply, text):
    endpoint.script = [reply]
    api.post(judged + "judge-again/")
    work()
    export, copy = (
        api.get("/api/v1/projects/questions/export.jsonl").getvalue(),
        make_project("copy", "question"),
    )

    api.post("/api/v1/projects/copy/imports/", {"file": BytesIO(export)}, format="multipart")
    run_next_job(HANDLERS)

    assert texts(api.get(f"/api/v1/projects/copy/cases/{copy.cases.get().pk}/").json()) == [text] * 2


def test_a_new_video_that_cannot_be_judged_keeps_the_frames_but_not_their_verdict(videos, api, endpoint):
    url = send(api, with_judge(videos, "vision", frames=1), {"id": "v"})["url"]
    endpoint.script = [says(json.dumps({"verdict": "AUTHENTIC"}))]
    for content in (CLIP, CLIP[:200]):
        api.post(url + "media/", content, content_type="video/webm")
        work()

    case = api.get(url).json()

    assert (case["status"], case["final_verdict"], len(case["frames"])) == ("failed", None, 1)
