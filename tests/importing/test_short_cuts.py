"""An import and the parser skip steps for the usual case, and must come to what the long way does."""

import json
from itertools import product

import pytest
from django.core.management import call_command

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.parsing.case import parse_judgment
from tests.builders import store
from verdicts.models import Project
from verdicts.models.likeness import WORD, stems_of, words_of
from verdicts.usecases.projects.configuring import create_project, set_policy
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.work.foreseen import Foreseen

ABSENT = object()
SIDES = ("entailment", "contradiction", "neutral")
CASES = {
    "claim": lambda n: {"evidence": [{"scores": {SIDES[n % 3]: 0.6}}, {"label": "refutes", "confidence": 1}]},
    "video": lambda n: {"frames": [{"score": n / 10, "index": 1}, {"label": "fake", "time": 2}]},
    "question": lambda n: {"gold": n, "candidates": [{"text": f"Answer: {n}"}, {"answer": 4, "score": 1}]},
    "item": lambda n: {"votes": [{"label": ("Spam", "spam", f"L{n}")[n % 3]}, {"label": "SPAM"}]},
}


def outcome(parse):
    try:
        return parse()
    except InvalidInput:
        return "refused"


def test_a_plain_passage_is_read_as_the_full_check_reads_it():
    choices = {
        "label": ["entailment", "Refutes", "not_entailment", "LABEL_0", "maybe", "", 1, None, ABSENT],
        "confidence": [0.0, 0.5, 1, 1.5, -0.1, float("nan"), True, "0.5", None, ABSENT],
        "text": ["A passage", "a\x00b", "\ud800", 7, None, ABSENT],
        "source": ["model", "s" * 1_000, "a\x00", 7, ABSENT],
    }
    for values in product(*choices.values()):
        sent = {name: each for name, each in zip(choices, values, strict=True) if each is not ABSENT}
        assert outcome(lambda: parse_case({"evidence": [sent]}).judgments[0]) == outcome(  # noqa: B023
            lambda: parse_judgment(Kind.CLAIM, sent, "0")  # noqa: B023
        ), sent


def test_a_claim_in_ascii_has_the_words_that_the_full_pattern_finds():
    text = "It's 3.5, or 1,000.25x: don't_re-use O'Neil's 'old' a1.2 __ 7'8"

    assert words_of(text) == frozenset().union(*map(stems_of, WORD.findall(text)))


@pytest.mark.parametrize("kind", CASES)
def test_imported_cases_get_the_results_that_a_worker_gives(db, tmp_path, monkeypatch, kind):
    monkeypatch.setattr("verdicts.usecases.importing.checking.BATCH_CASES", 2)
    cases = [{"id": f"c{number}", **CASES[kind](number)} for number in range(9)]
    (file := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    store(create_project(slug="sent", kind=kind, by=None), *cases)

    call_command("import_cases", str(file), project="imported")

    sent, imported = (Project.objects.get(slug=slug) for slug in ("sent", "imported"))
    columns = ("status", "final_verdict", "confidence", "flags", "doubts", "doubt", "holds", "results__data")
    assert [*imported.cases.order_by("pk").values(*columns)] == [*sent.cases.order_by("pk").values(*columns)]
    counts = (
        {*each.counts.filter(minute=0, cases__gt=0).values_list("facet", "name", "cases")}
        for each in (sent, imported)
    )
    assert next(counts) == next(counts)


def test_a_result_worked_out_ahead_is_dropped_if_the_policy_has_changed_since(claims):
    cases = [parse_case({"id": "c", **CASES["claim"](0)})]
    foreseen = Foreseen(claims, cases)
    set_policy(project=claims, settings={"strategy": "strict_consensus"}, by=None)

    foreseen.store(post.case for post in ingest(project=claims, cases=cases, by=None).posts)

    assert claims.cases.get().is_pending
