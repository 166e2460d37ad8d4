from tests.aggregation.builders import fake, real, unsure, video


def spans(result):
    return [(segment["start_key"], segment["end_key"]) for segment in result["segments"]]


def test_a_splice_in_an_authentic_video_is_located_and_sent_to_review():
    frames = [
        (fake if 4 <= step <= 6 else real)(index=step * 10, time=step / 2, source="a") for step in range(20)
    ]
    result = video(*frames)

    assert result["segments"] == [
        {
            "source": "a",
            "frames": 3,
            "start_key": "4",
            "end_key": "6",
            "start_index": 40,
            "end_index": 60,
            "start_time": 2.0,
            "end_time": 3.0,
        }
    ]
    assert (result["verdict"], result["review_reasons"]) == ("AUTHENTIC", ["synthetic_segment"])
    assert "3 frames in a row, from 2 s to 3 s, according to “a”" in result["explanation"]


def test_a_segment_in_a_generated_video_is_listed_but_not_flagged():
    result = video(fake(), fake(), fake())

    assert (spans(result), result["flags"]) == ([("0", "2")], [])


def test_the_policy_sets_the_shortest_segment():
    frames = [fake(), fake(), real(), fake(), real(), real(), real()]

    assert spans(video(*frames)) == []
    assert spans(video(*frames, min_segment_frames=2)) == [("0", "1")]
    assert "2 segments look generated" in video(*frames, min_segment_frames=1)["explanation"]


def test_runs_are_found_within_each_source():
    interleaved = [frame for _ in range(3) for frame in (fake(source="a"), real(source="b"))]

    assert spans(video(*interleaved)) == [("0", "4")]
    assert spans(video(fake(source="a"), fake(source="b"), fake(source="c"))) == []


def test_time_orders_frames_before_index_and_index_before_position():
    by_index = [fake(index=2), real(index=9), fake(index=0), fake(index=1)]
    assert spans(video(*by_index)) == [("2", "0")]

    timed = [frame | {"time": time} for frame, time in zip(by_index, (0, 1, 2, 3), strict=True)]
    assert spans(video(*timed)) == []


def test_index_is_used_when_only_some_frames_have_a_time():
    assert spans(video(fake(index=0, time=5), real(index=3), fake(index=1), fake(index=2))) == [("0", "3")]


def test_an_uncertain_frame_ends_a_run_but_a_detector_error_does_not():
    assert spans(video(fake(), fake(), unsure(), fake())) == []
    assert spans(video(fake(), fake(), {"error": "timeout"}, fake())) == [("0", "3")]
    assert spans(video(fake(), {"error": "timeout"}, fake())) == []


def test_one_source_under_several_spellings_makes_one_segment():
    spellings = ["Détecteur", "de\u0301tecteur", " DÉTECTEUR "]
    frames = [fake(index=step, source=source) for step, source in enumerate(spellings)]
    result = video(*frames, *(real(index=step, source="Détecteur") for step in range(3, 9)))

    assert (spans(result), result["review_reasons"]) == ([("0", "2")], ["synthetic_segment"])


def test_two_spellings_that_judge_the_same_frames_are_two_sources():
    frames = [
        judge(index=step, source=name) for step in range(3) for judge, name in ((fake, "A"), (real, "a"))
    ]

    assert spans(video(*frames)) == [("0", "4")]
