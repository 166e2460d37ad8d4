"""With real models, which are downloaded once."""

import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection

from aggregation.cases import Evidence
from tests.builders import claim, make_project
from tests.judges.desk import let_time_pass, send, with_judge, work
from tests.judges.library import BRIDGE, CLAIM, DOCUMENTS, pdf
from tests.pages.reading import text_of
from verdicts.judges.base import JudgeError
from verdicts.judges.documents import split_document
from verdicts.models import Passage
from verdicts.usecases.judging.choosing import loaded_judges
from verdicts.usecases.judging.finding import has_pgvector
from verdicts.usecases.judging.working import judge_next

pytestmark = [pytest.mark.usefixtures("real_models"), pytest.mark.xdist_group("models")]
# PostgreSQL cannot add the column for pgvector inside the transaction that has just filled its table.
commits = pytest.mark.usefixtures("transactional_db")

AGAINST = "The Harbour Bridge did not open in 1932. It opened in 1975."


def pgvector_is_installed():
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        return bool(cursor.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'").fetchall())


def add(api, path, name, content):
    return api.post(path + "documents/", {"file": SimpleUploadedFile(name, content)}, format="multipart")


def test_passages_that_are_only_text_are_filled_in_and_sending_them_again_changes_nothing(
    claims, api, browser_as
):
    evidence = [
        {"text": BRIDGE, "source": "archive"},
        {"text": AGAINST},
        {"text": "Mine", "label": "neutral"},
    ]
    case = {"id": "c", "text": CLAIM, "evidence": evidence}
    assert "unless a judge is to read it" in api.post("/api/v1/projects/claims/cases/", case).json()["detail"]
    path = with_judge(claims, "nli")
    sent = send(api, path, case)
    assert "Not judged yet 2 passages" in text_of(browser_as().get(sent["page"]))

    work()

    first, second, third = api.get(sent["url"]).json()["evidence"]
    assert [each["label"] for each in (first, second, third)] == ["entailment", "contradiction", "neutral"]
    assert (first["source"], first["metadata"]) == (
        "archive",
        {"judged_by": {"model": loaded_judges().nli.name}},
    )
    assert (sum(first["scores"].values()), "scores" in third) == (pytest.approx(1, abs=0.001), False)
    assert send(api, path, case)["outcome"] == "unchanged"
    assert api.post(path + "cases/", case | {"evidence": [{"text": "Another"}]}).status_code == 409


def test_a_long_passage_is_read_to_its_end_and_casts_one_vote():
    judge, filler = loaded_judges().nli, "The garden has roses and tulips in it. " * 130

    [judged] = judge.judge([(CLAIM, Evidence(None, text=filler + BRIDGE))])

    windows = judge._windows(filler + BRIDGE, CLAIM)
    assert (
        judged.metadata["judged_by"]["windows"],
        max(len(each["input_ids"]) for each in windows) <= 512,
    ) == (3, True)
    assert ["traffic" in judge.tokenizer.decode(each["input_ids"]) for each in windows] == [
        False,
        False,
        True,
    ]
    neutrals = [scores["neutral"] for scores in judge._scores(windows, lambda _: None)]
    assert judged.scores["neutral"] == min(neutrals) < max(neutrals)
    with pytest.raises(JudgeError, match="Split it into single claims"):
        judge.check_claim(filler)


def test_batching_gives_each_passage_its_own_scores():
    pairs = [(CLAIM, Evidence(None, text=text)) for text in (AGAINST, BRIDGE * 9, "Cats purr.", BRIDGE)]

    together = loaded_judges().nli.judge(pairs)

    for pair, judged in zip(pairs, together, strict=True):
        assert judged.scores == pytest.approx(loaded_judges().nli.judge([pair])[0].scores, abs=0.001)


def test_labels_are_read_from_the_models_own_configuration(tmp_path, capsys):
    loaded_judges().nli.network.save_pretrained(tmp_path)
    loaded_judges().nli.tokenizer.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "cases.csv").write_text(f"claim,evidence\n{CLAIM},{AGAINST}\n")

    def judge(*labels):
        (tmp_path / "config.json").write_text(json.dumps(config | {"id2label": dict(enumerate(labels))}))
        call_command("judge", tmp_path / "cases.csv", nli_model=str(tmp_path))
        return json.loads(capsys.readouterr().out)["evidence"][0]["label"]

    assert judge("ENTAILMENT", "CONTRADICTION", "NEUTRAL") == "entailment"
    with pytest.raises(CommandError, match="LABEL_0, LABEL_1, LABEL_2, which do not say"):
        judge("LABEL_0", "LABEL_1", "LABEL_2")


@commits
def test_a_claim_waits_for_the_library_and_cites_only_its_own_projects(claims, api, browser_as):
    path, browser = with_judge(claims, "nli", passages=2, min_similarity=-1), browser_as()
    add(api, with_judge(make_project("other", "claim"), "nli"), "other.txt", CLAIM.encode())
    urls = [add(api, path, name, content).json()["url"] for name, content in DOCUMENTS.items()]
    add(api, path, "copy.txt", BRIDGE.encode())
    sent = send(api, path, {"text": CLAIM})
    judge_next()
    assert api.get(sent["url"]).json()["judging"]["step"] == "Waiting for the library to be indexed"

    let_time_pass()
    work()

    case = api.get(sent["url"]).json()
    assert [each["text"] == BRIDGE for each in case["evidence"]] == [True, False]
    assert (
        {each["source"] for each in case["evidence"]} <= {*DOCUMENTS, "copy.txt"},
        case["status"] != "failed",
    ) == (True, True)
    assert has_pgvector() == pgvector_is_installed()
    assert add(api, path, "again.pdf", DOCUMENTS["bridge.pdf"]).json()["url"] in urls
    for document in api.get(path + "documents/").json():
        assert api.delete(document["url"]).status_code == 204
    assert (Passage.objects.count(), BRIDGE in text_of(browser.get(sent["page"]))) == (1, True)


@commits
def test_a_library_is_embedded_again_when_the_model_changes(claims, api):
    path = with_judge(claims, "nli")
    sent = send(api, path, {"text": CLAIM})
    work()
    assert "the library has no documents" in api.get(sent["url"]).json()["failure"]
    add(api, path, "bridge.txt", BRIDGE.encode())
    work()
    claims.documents.update(embedding_model="another")
    Passage.objects.update(embedding=b"1234")

    api.post(sent["url"] + "retry/")
    work()
    let_time_pass()
    work()

    assert api.get(sent["url"]).json()["final_verdict"] == "SUPPORTED"


def test_documents_of_each_type_give_their_prose():
    page = b"<html><head><script>evil()</script></head><nav>Menu</nav><p>Caf&eacute; <b>open</b>s.<p>Two"
    western = "Le café a ouvert à côté de l'école, et la façade est très belle en été."

    assert split_document(page) == [("Café opens.\nTwo", None)]
    assert split_document(b"# Title\nIt **is** [here](a).", "a.md") == [("Title\nIt is here.", None)]
    assert split_document(pdf("One.", "Two.")) == [("One.", 1), ("Two.", 2)]
    assert [split_document(western.encode(name))[0].text for name in ("cp1252", "utf-16")] == [western] * 2
    assert max(len(each.text) for each in split_document(b"A sentence goes here. " * 500)) <= 800


@pytest.mark.parametrize(
    "page",
    [
        "<html><head><title>City</title><body>{}",
        "<title>City</title>{}",
        "<head><title>City</title><article>{}</article>",
        pytest.param("<font>" * 300 + "{}", id="unclosed tags"),
        pytest.param("<img src='data:" + "A" * 11_000_000 + "'>{}", id="embedded image"),
        "<!-- saved from the web -->\n<html><body>{}",
        '<div id="cookie-banner"><p>We use cookies to improve your visit.</p></div>{}',
        '<body class="cookies-not-set"><main class="has-consent">{}</main><div role="dialog"><p>Accept all?</p></div>',
        '<nav><a href="/">Home</a></nav><article>{}</article><div id="comments"><p>It was 1975.</p></div>',
    ],
)
def test_a_web_page_gives_its_main_text_whole_and_nothing_else(page):
    story = f"<p>{BRIDGE}</p><ul><li>It has eight lanes.</ul>"

    assert split_document(page.format(story).encode(), "saved.html") == [
        (f"{BRIDGE}\n- It has eight lanes.", None)
    ]


def test_a_web_page_is_known_by_its_start_whatever_its_name():
    assert split_document(f"<title>City</title><p>{BRIDGE}".encode(), "saved") == [(BRIDGE, None)]


def test_every_article_of_a_web_page_is_read():
    posts = "".join(f"<article><p>Post {number}.</p><p>{BRIDGE}</p></article>" for number in range(3))

    [passage] = split_document(f"<main>{posts}</main>".encode())

    assert passage.text.splitlines()[::2] == ["Post 0.", "Post 1.", "Post 2."]


def test_a_web_page_with_no_text_of_its_own_is_not_called_a_pdf():
    with pytest.raises(JudgeError, match="no main text"):
        split_document(b'<div class="CookieBar"><p>We use cookies.</p></div><div id="app"></div>')


def test_a_bad_document_gets_a_clear_error(claims, api, monkeypatch):
    path = with_judge(claims, "nli")
    urls = [add(api, path, "a.pdf", content).json()["url"] for content in (pdf("One.")[:200], pdf(""))]
    work()

    damaged, scanned = (api.get(url).json() for url in urls)
    assert (damaged["status"], "PDF is damaged" in damaged["failure"]) == ("failed", True)
    assert "holds no text" in scanned["failure"]
    assert (
        "should be text, Markdown, HTML or PDF"
        in add(api, path, "a.txt", b"\x89PNG\r\n\x1a\n\0\0").json()["detail"]
    )
    monkeypatch.setattr("verdicts.judges.documents.MAX_BYTES", 10)
    assert "too large" in add(api, path, "a.txt", BRIDGE.encode()).json()["detail"]


def test_the_command_finds_evidence_in_a_folder(tmp_path, capsys, monkeypatch):
    for name, content in DOCUMENTS.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.setattr("sys.stdin", type("Input", (), {"buffer": BytesIO(f"id,text\nc,{CLAIM}\n".encode())}))

    call_command("judge", "-", "--library", str(tmp_path), "--passages", "1")

    [passage] = json.loads(capsys.readouterr().out)["evidence"]
    assert (passage["source"], passage["metadata"]["page"], passage["label"]) == (
        "bridge.pdf",
        2,
        "entailment",
    )


@commits
def test_a_librarys_unrelated_passages_do_not_vote_and_a_claim_can_be_judged_again(claims, api):
    path = with_judge(claims, "nli")
    for name, content in DOCUMENTS.items():
        add(api, path, name, content)
    known, unknown = (send(api, path, {"text": text})["url"] for text in (CLAIM, "Penguins can fly."))
    work()
    assert "Nothing in the library is about this claim" in api.get(unknown).json()["failure"]
    assert {each["source"] for each in api.get(known).json()["evidence"]} == {"bridge.pdf"}

    add(api, path, "rumour.txt", AGAINST.encode())
    api.post(known + "judge-again/")
    work()

    assert {each["source"] for each in api.get(known).json()["evidence"]} == {"bridge.pdf", "rumour.txt"}
    assert api.post(send(api, path, claim())["url"] + "judge-again/").status_code == 409


@commits
def test_a_claim_that_cannot_be_judged_again_keeps_its_passages(claims, api):
    path = with_judge(claims, "nli")
    document, url = add(api, path, "a.txt", BRIDGE.encode()).json(), send(api, path, {"text": CLAIM})["url"]
    work()
    api.post(url + "reviews/", {"verdict": "SUPPORTED"})
    api.delete(document["url"])

    api.post(url + "judge-again/")
    work()

    case = api.get(url).json()
    assert (case["status"], [each["text"] for each in case["evidence"]]) == ("reviewed", [BRIDGE])
    assert "the library has no documents" in case["failure"]


def test_a_senders_passages_keep_their_labels_until_they_are_judged_again(claims, api):
    case = {"text": CLAIM, "evidence": [{"text": BRIDGE}, {"text": AGAINST}]}
    url = send(api, with_judge(claims, "nli"), case)["url"]
    work()
    claims.cases.get().evidence.update(label="neutral")

    def labels():
        return [each["label"] for each in api.get(url).json()["evidence"]]

    api.post(url + "judge-again/")
    assert labels() == ["neutral", "neutral"]
    work()
    assert labels() == ["entailment", "contradiction"]


def test_the_judge_suggests_a_sources_stance_and_judging_again_keeps_what_analysts_did(claims, api):
    path = with_judge(claims, "nli")
    url = send(api, path, {"id": "c", "text": CLAIM, "evidence": [{"text": BRIDGE}]})["url"]
    work()
    api.post(url + "sources/", {"url": "https://archive.example/a", "text": AGAINST})
    work()
    api.post(url + "stance/", {"key": "0", "stance": "neutral"})
    assert api.post(url + "judge-again/").status_code == 200
    work()

    case = api.get(url).json()
    assert case["added_sources"]["added-1"]["suggestion"]["label"] == "contradiction"
    assert ([share["count"] for share in case["result"]["breakdown"]], case["status"]) == (
        [0, 1, 1],
        "needs_review",
    )


def test_a_source_rescues_a_bare_claim_that_failed_for_want_of_a_library(claims, api):
    url = send(api, with_judge(claims, "nli"), {"id": "c", "text": CLAIM})["url"]
    work()
    assert api.get(url).json()["status"] == "failed"
    api.post(url + "sources/", {"source": "The archivist", "text": BRIDGE})
    work()
    case = api.get(url).json()
    assert (case["result"]["verdict"], case["status"]) == ("SUPPORTED", "needs_review")
