import pytest

from tests.builders import claim, question, store, video
from tests.pages.reading import case_url, links_of, text_of
from verdicts.web.presenters.timeline import MAX_BARS


@pytest.fixture
def read(browser_as):
    client = browser_as()
    return lambda case, query="": client.get(case_url(case) + query)


def keys(page):
    return [row.judgment.key for row in page.items]


def grid(response):
    lines = response.context["judgments"]["frames"].items
    return [[cell and cell.frame.key for cell in line.cells] for line in lines]


def test_passages_are_sorted_into_sides_with_the_surest_first(read, claims):
    labels = [("entailment", 0.4), ("contradiction", 0.8), ("entailment", 0.9), ("neutral", 0.7)]
    response = read(store(claims, claim(evidence=[{"label": a, "confidence": b} for a, b in labels])))
    sides = [keys(response.context["judgments"][side]) for side in ("supporting", "refuting", "neutral")]
    assert sides == [["2", "0"], ["1"], ["3"]]
    assert "confidence 0.40 Left out. Its confidence is under the 50%" in text_of(response)
    assert '<details id="neutral" class="card" >' in response.text


def test_each_side_is_paged_on_its_own(read, claims):
    case = store(claims, claim("c", *["entailment"] * 16, "contradiction"))
    sides = read(case, "?supporting=2").context["judgments"]
    assert (keys(sides["supporting"]), keys(sides["refuting"])) == (["15"], ["16"])


def test_candidates_are_grouped_by_answer_with_the_answer_highlighted(read, questions):
    case = question("q", 41, 42, 42)
    case["candidates"].append({"text": "First we take", "finish_reason": "length"})
    response = read(store(questions, case))
    assert [keys(group.candidates) for group in response.context["judgments"]["groups"]] == [
        ["1", "2"],
        ["0"],
        ["3"],
    ]
    assert "Answer: <mark>41</mark>" in response.text
    assert "Left out. It was cut off" in text_of(response)


def test_a_very_long_completion_keeps_its_answer_in_view_and_loads_whole_on_request(read, questions):
    case = store(questions, question(candidates=[{"text": f"Opening. {'so on ' * 50_000}\nAnswer: 42"}]))
    response = read(case)
    assert "<mark>42</mark>" in response.text
    assert "Opening." not in response.text
    assert "Opening." in read(case, next(link for link in links_of(response) if "whole=" in link)).text


def test_every_candidate_of_a_large_question_is_on_some_page(read, questions):
    case = store(questions, question("q", *[7] * 11, *range(100, 112)))
    pages = [read(case, query).context["judgments"]["groups"] for query in ("", "?answer1=2", "?answers=2")]
    assert [sum(len(group.candidates.items) for group in groups) for groups in pages] == [19, 10, 3]
    assert len({key for groups in pages for group in groups for key in keys(group.candidates)}) == 23


def test_a_segment_is_marked_in_its_own_lane_and_links_to_its_frames(read, videos):
    case = video("v", *[0.1] * 30, 0.9, 0.9, 0.9, 0.1)
    case["frames"].append({"index": 0, "time": 0, "error": "timed out", "source": "detector-b"})
    case = store(videos, case)
    response = read(case)
    lanes = response.context["judgments"]["lanes"].items
    assert [(lane.source, lane.segments) for lane in lanes] == [("detector-a", [(30, 3)]), ("detector-b", [])]
    assert "0:15–0:16 3 frames" in text_of(response)
    assert "The detector failed: timed out" in text_of(response)
    link = next(link for link in links_of(response) if "frame=" in link)
    assert ["30", None] in grid(read(case, link))


def test_one_generated_frame_still_shows_among_thousands(read, videos):
    case = store(videos, video("v", *[0.1] * 2_000, 0.9, *[0.1] * 2_000))
    (lane,) = read(case).context["judgments"]["lanes"].items
    assert len(lane.bars) == MAX_BARS
    assert [mark.height for bar in lane.bars for mark in bar.marks if mark.label == "AI_GENERATED"] == [3]
    assert grid(read(case, "?label=AI_GENERATED")) == [["2000"]]


@pytest.mark.parametrize(
    "frames",
    [
        [{"label": "fake"}],
        [{"label": "fake"}, {"label": "fake", "time": 3}, {"label": "fake", "index": 9}],
        [{"label": "real", "time": time} for time in (0, 5e-324, 1e9)],
    ],
)
def test_frames_with_odd_places_are_all_listed(read, videos, frames):
    assert read(store(videos, video(frames=frames))).context["judgments"]["frames"].total == len(frames)


def test_the_grid_has_a_line_for_each_frame_and_another_where_a_detector_judged_it_twice(read, videos):
    judged = [(9, "a"), (9, "b"), (3, "b"), (9, "a")]
    frames = [{"index": index, "source": source, "label": "real"} for index, source in judged]
    assert grid(read(store(videos, video(frames=frames)))) == [[None, "2"], ["0", "1"], ["3", None]]


def test_detectors_past_the_first_dozen_have_a_grid_of_their_own(read, videos):
    case = store(
        videos, video(frames=[{"index": n, "source": f"d{n:02}", "label": "real"} for n in range(14)])
    )
    assert grid(read(case, "?detectors=2")) == [["12", None], [None, "13"]]


def test_the_filter_and_the_links_among_the_frames_keep_a_reviewer_in_the_queue(read, videos):
    response = read(store(videos, video("v", *[0.1] * 30, 0.9, 0.9, 0.9)), "?queue=1&frames=2")
    assert '<input type="hidden" name="queue" value="1">' in response.text
    assert 'type="hidden" name="frames"' not in response.text
    links = [link for link in links_of(response) if link.startswith("?")]
    assert links
    assert all("queue=1" in link for link in links)
