"""Mending rejects from end to end, and what a project remembers."""

import io

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from tests.builders import claim, make_project, store
from tests.formats.files import example
from tests.importing.files import exported, lines
from verdicts.models import Case
from verdicts.usecases.projects.configuring import set_policy

pytestmark = pytest.mark.django_db
OWN = ["--columns", "Verdict=gold", "--columns", "Model call=label", "--columns", "Sure=confidence"]


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *arguments, project="p"):
        (tmp_path / "cases").write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("import_cases", tmp_path / "cases", "--project", project, *arguments)
        return capsys.readouterr().err

    return run


@pytest.fixture
def rejects_of(run, tmp_path):
    def rejects_of(name, *arguments, suffix=".csv"):
        run(example(name), "--skip-bad", "--rejects", tmp_path / f"rest{suffix}", *arguments)
        return (tmp_path / f"rest{suffix}").read_bytes()

    return rejects_of


def sizes():
    return dict(Case.objects.values_list("external_id", "judgment_count"))


def test_a_row_that_is_given_its_id_completes_its_case(run, rejects_of):
    run(rejects_of("first-row-without-id.csv").replace(b",,Grass", b",b-2,Grass"))
    assert sizes() == {"b-1": 2, "b-2": 3, "b-3": 2}


def test_a_row_that_is_given_a_stored_id_adds_to_that_case_once(run, rejects_of):
    mended = rejects_of("case-without-id.csv").replace(b",,,det-a", b",d-2,,det-a")
    assert "1 updated" in run(mended)
    assert "1 unchanged" in run(mended)
    with pytest.raises(CommandError, match="nothing was stored"):
        run(mended, "--replace")
    assert sizes() == {"d-1": 1, "d-2": 2, "d-4": 1}


def test_rejects_are_mended_in_a_workbook(run, rejects_of):
    book = openpyxl.load_workbook(io.BytesIO(rejects_of("percent-with-a-typo.csv", suffix=".xlsx")))
    assert [cell.value for cell in book.active["F"]] == ["Confidence (%)", "95", "92", "600"]
    book.active["F4"] = 60
    book.save(mended := io.BytesIO())
    run(mended.getvalue())
    case = Case.objects.get(external_id="p-2")
    assert [each["confidence"] for each in exported(case.project)[-1]["evidence"]] == [0.95, 0.92, 0.6]
    assert case.verdict == "SUPPORTED"


def test_a_project_remembers_its_last_mapping_for_the_same_headers(run, rejects_of):
    rejects_of("own-headers-with-a-typo.csv", *OWN)
    later = "sure,ID,claim,passage,verdict,model call\n0.9,m-3,A,p,refuted,supports"
    assert "As in the project's last import with these headers: 'Verdict' as gold" in run(later)
    assert Case.objects.values_list("verdict", "gold").get(external_id="m-3") == ("SUPPORTED", "REFUTED")
    run(later.replace("m-3", "m-4"), "--columns", "verdict=label", "--columns", "model call=metadata")
    run(later.replace("m-3", "m-5"))
    assert Case.objects.get(external_id="m-5").verdict == "REFUTED"
    with pytest.raises(CommandError, match="Is it the truth"):
        run(later, project="another")


def test_a_kind_that_is_not_the_projects_is_refused(run, claims):
    with pytest.raises(CommandError, match="project 'claims' takes claims"):
        run(lines(claim()), "--kind", "video", project="claims")


def test_the_command_says_whose_policy_is_in_force(run, claims):
    source = make_project("source", "claim")
    set_policy(project=source, settings={"min_evidence": 3}, by=None)
    store(source, claim())
    store(claims, claim("own"))
    content = lines(*exported(source))
    assert "policy     the file's, put in force" in run(content, project="new")
    assert "run this again with --policy file" in run(content, project="claims")
    run(content, "--policy", "file", project="claims")
    assert claims.own_policies.latest("version").rules.min_evidence == 3


def test_rejects_name_an_option_as_the_page_and_the_command_do(rejects_of):
    advice = "set “Rows with no id” in the preview to “Continue the case above” (--blank-ids above)"
    assert advice in rejects_of("case-without-id.csv").decode()


@pytest.mark.parametrize("column", ["video", "media_url"])
def test_with_no_id_column_a_row_that_is_given_its_title_joins_that_case_once(run, tmp_path, column):
    a, b = "https://example.org/a", "https://example.org/b"
    table = f"{column},frame,score\n{a},0,0.9\n{a},1,0.9\n,2,0.1\n{b},0,0.2"
    run(table, "--skip-bad", "--rejects", tmp_path / "rest.csv")
    mended = (tmp_path / "rest.csv").read_text().replace(",,2,", f",{a},2,")
    assert "1 updated" in run(mended)
    assert "1 unchanged" in run(mended)
    assert sorted(sizes().values()) == [1, 3]
    run(f"{column},frame,score\n{a},0,0.3")
    with pytest.raises(CommandError, match="nothing was stored"):
        run(mended)
