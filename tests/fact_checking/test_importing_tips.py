import pytest
from django.core.management import CommandError, call_command

from tests.builders import decide_all


@pytest.fixture
def import_tips(claims, tmp_path):
    def run(name, content, *flags):
        (tmp_path / name).write_text(content)
        call_command("import_cases", str(tmp_path / name), "--project", "claims", *flags)
        decide_all()
        return [(case.text, case.status, case.holds) for case in claims.cases.all()]

    return run


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("tips.jsonl", '{"id": "t", "text": "It rained, twice.", "tipster": "A reader"}\n', ()),
        ("tips.json", '[{"text": "It rained, twice.", "metadata": {"views": 3}}]', ()),
        ("tips.csv", 'id,claim\nt,"It rained, twice."\n', ()),
        ("tips.csv", "claim\nIt rained, twice.\n", ()),
        ("tips.csv", 'claim,tipster\n"It rained, twice.",A reader\n', ("--column", "tipster=metadata")),
    ],
)
def test_a_file_of_bare_claims_needs_no_judge(import_tips, name, content, flags):
    assert import_tips(name, content, *flags) == [("It rained, twice.", "needs_review", ("no_sources",))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"id": "t", "text": "It rained.", "passages": [{"label": "supports"}]}\n'),
        ("a.csv", "id,claim,model_said\nt,It rained.,2\n"),
        ("a.csv", "id,claim,evidence\nt,It rained.,The streets were wet.\n"),
    ],
)
def test_a_file_whose_judgments_were_not_understood_does_not_become_bare_claims(
    claims, import_tips, name, content
):
    with pytest.raises(CommandError):
        import_tips(name, content)
    assert not claims.cases.exists()
