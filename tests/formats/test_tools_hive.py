from tests.formats.tool_files import cases, problems, rows


def task(*outputs):
    return {"id": "t", "status": [{"response": {"output": list(outputs)}}]}


def test_a_frames_score_is_that_of_ai_generated_and_never_the_highest():
    [case] = cases("hive.json")
    assert (case.id, case.text, case.media_url) == ("task-1", "quay.mp4", "https://example.org/quay.mp4")
    assert [(frame.time, frame.score, frame.label) for frame in case.judgments] == [
        (0, 0.1, "AUTHENTIC"),
        (1, 0.8, "AI_GENERATED"),
        (2, 0.9, "AI_GENERATED"),
    ]


def test_what_the_other_heads_found_are_indicators():
    assert [frame.indicators for frame in cases("hive.json")[0].judgments] == [("deepfake",), (), ("sora",)]


def test_a_frame_without_the_class_is_a_detector_error():
    [case] = cases([task({"classes": [{"class": "ai_generated", "score": 0.9}]}, {"classes": []})])
    assert (case.judgments[1].label, case.judgments[1].error) == (None, "Hive gave no ai_generated score")


def test_another_models_response_is_refused():
    [problem] = problems([task({"classes": [{"class": "violence", "score": 0.9}]})])
    assert "no frame has the class ai_generated" in problem


def test_a_failed_task_is_named():
    failed = {"id": "t", "status": [{"status": {"code": "400", "message": "Could not fetch the video"}}]}
    assert problems([failed, *rows("hive.json")]) == [
        "line 1, case 't', status[0]: the request failed: 400: Could not fetch the video"
    ]


def test_a_bad_score_is_named_by_its_place_in_the_response():
    [problem] = problems([task({"classes": [{"class": "ai_generated", "score": 90}]})])
    assert "status[0].response.output[0].classes[0].score" in problem


def test_the_flat_response_of_version_3_is_read():
    extra = [{"name": "frame_index", "value": 30}, {"name": "timestamp", "value": 1.0}]
    [case] = cases(
        [{"task_id": "t", "output": [{"extra": extra, "classes": [{"class": "ai_generated", "value": 0.7}]}]}]
    )
    assert (case.id, case.judgments[0].index, case.judgments[0].time, case.judgments[0].score) == (
        "t",
        30,
        1,
        0.7,
    )
