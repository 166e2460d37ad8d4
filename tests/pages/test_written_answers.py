from tests.builders import store
from tests.pages.reading import text_of


def test_the_case_page_shows_a_fraction_as_written_and_marks_it_inside_markup(browser_as, questions):
    texts = ["<p>Answer: <b>3/8</b></p>", "Answer: 3/8"]
    case = store(questions, {"id": "cake", "candidates": [{"text": text} for text in texts]})
    response = browser_as().get(f"/projects/{questions.slug}/cases/{case.pk}/")

    assert case.verdict == "0.375"
    assert "3/8 2 votes" in text_of(response)
    assert ">3/8</mark>&lt;/b&gt;" in response.content.decode()
