import pytest
from django.core.management import CommandError, call_command

from tests.builders import claim, video
from tests.importing.files import lines
from verdicts.models import Project

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *arguments, project="new"):
        (tmp_path / "cases").write_bytes(content)
        call_command("import_cases", tmp_path / "cases", "--project", project, *arguments)
        said = capsys.readouterr()
        assert said.out == ""
        return said.err

    return run


def test_it_creates_the_project_and_aggregates_before_it_ends(run):
    said = run(lines(video("a"), video("b")))
    assert "Imported into the new video project 'new':\n  cases      2 added\n  judgments  6 added\n" in said
    assert [case.verdict for case in Project.objects.get(kind="video").cases.all()] == ["AI_GENERATED"] * 2


def test_a_dry_run_creates_no_project(run):
    assert "Dry run: nothing was stored" in run(lines(claim()), "--dry-run")
    assert not Project.objects.exists()


def test_a_refused_file_creates_no_project_and_names_the_way_on(run, capsys):
    with pytest.raises(CommandError, match=r"1 of 2 cases.* nothing was stored.*--skip-bad"):
        run(lines(claim(), video()))
    assert "line 2, case 'v-1', frames" in capsys.readouterr().err
    assert not Project.objects.exists()


def test_the_rejects_of_a_table_can_be_mended_and_imported(run, tmp_path):
    table = b"id,claim,evidence,label\na,A,x,entailment\nb,B,y,perhaps\nb,B,z,neutral\n"
    assert "1 added, 1 skipped as bad" in run(table, "--skip-bad", "--rejects", tmp_path / "rest.csv")
    run((tmp_path / "rest.csv").read_bytes().replace(b"y,perhaps", b"y,neutral"))
    assert list(Project.objects.get().cases.order_by("pk").values_list("judgment_count", flat=True)) == [1, 2]


def test_the_rejects_never_overwrite_the_file_itself(run, tmp_path):
    with pytest.raises(CommandError, match="would overwrite"):
        run(lines(claim()), "--rejects", tmp_path / "cases")
    assert (tmp_path / "cases").read_bytes() == lines(claim())


@pytest.mark.parametrize("slug", ["", "two words", "x" * 65])
def test_a_bad_slug_is_refused_before_the_file_is_read(run, slug):
    with pytest.raises(CommandError, match="cannot be a slug"):
        run(b"", "--dry-run", project=slug)
