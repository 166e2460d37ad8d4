import io
import json
from pathlib import Path

import pytest

from aggregation.errors import InvalidInput
from tests.builders import claim, make_person, make_project, store
from tests.importing.files import exported, lines, run_import
from verdicts.models import Project
from verdicts.usecases.exporting import export_cases
from verdicts.usecases.importing.file_policies import PolicyChoice, take_up_policy
from verdicts.usecases.projects.configuring import aggregate_again, set_policy
from verdicts.usecases.projects.policy_editing import progress_of
from verdicts.usecases.work.aggregating import decide_all

STRICT = {"strategy": "strict_consensus", "source_weights": {"the-gazette": 2}}
SPLIT = ("supports", "supports", "refutes")


@pytest.fixture
def source(db):
    """Its cases are UNCERTAIN, and would be SUPPORTED under the default policy."""
    project = make_project("source", "claim")
    set_policy(project=project, settings={"min_evidence": 2}, by=None)
    set_policy(project=project, settings=STRICT, by=None)
    store(project, *(claim(name, *SPLIT) for name in "abc"))
    return project


def verdicts_again(project):
    project = Project.objects.get(slug=project.slug)
    aggregate_again(project=project)
    decide_all(project=project)
    return set(project.cases.filter(external_id__in="abc").values_list("verdict", flat=True))


def policy_of(project, id):
    return project.cases.get(external_id=id).latest_result.policy


def test_a_policy_is_written_once_also_in_a_filtered_export(source):
    assert lines(*exported(source)).count(b"the-gazette") == 1
    cases = source.cases.filter(external_id="c")
    history = json.loads(
        b"".join(export_cases(project=source, cases=cases, format="jsonl", pages="", by=None))
    )["history"]
    assert history["policy"] == history["results"][0]["policy"]
    assert history["policies"] == {history["policy"]["digest"]: source.policy.settings}


def test_an_unused_project_takes_the_policy_and_no_result_is_outdated(source, claims):
    report = run_import(claims, lines(*exported(source)))
    assert (report.policy.status, report.notes) == ("restored", [])
    assert (claims.policy.version, progress_of(claims).outdated) == (3, 0)
    assert verdicts_again(claims) == {"UNCERTAIN"}


def test_the_policy_in_force_is_restored_though_it_made_no_result(source, claims):
    set_policy(project=source, settings={"min_evidence": 5}, by=None)
    run_import(claims, lines(*exported(source)))
    assert (claims.policy.rules.min_evidence, policy_of(claims, "a").rules.strategy) == (
        5,
        "strict_consensus",
    )


@pytest.mark.parametrize(
    "use",
    [
        lambda project: store(project, claim("own")),
        lambda project: set_policy(project=project, settings={"second_review": True}, by=None),
    ],
)
def test_a_project_in_use_keeps_its_policy_and_is_offered_the_files(source, claims, use):
    use(claims)
    report = run_import(claims, lines(*exported(source)))
    assert report.policy.status == "offered"
    assert "differs in strategy" in report.notes[-1]
    assert "aggregating again can change verdicts" in report.notes[-1]
    assert verdicts_again(claims) == {"SUPPORTED"}
    take_up_policy(project=claims, version=3, digest=report.policy.digest, by=make_person("lead"))
    assert verdicts_again(claims) == {"UNCERTAIN"}


def test_either_policy_can_be_chosen_and_a_dry_run_changes_none(source, claims):
    content = lines(*exported(source))
    assert run_import(claims, content, dry_run=True).policy.status == "restored"
    assert run_import(claims, content, policy=PolicyChoice.PROJECT).policy.status == "offered"
    assert claims.own_policies.count() == 1
    for status in ("restored", "same"):
        assert run_import(claims, content, policy=PolicyChoice.FILE).policy.status == status
    assert (claims.own_policies.count(), verdicts_again(claims)) == (2, {"UNCERTAIN"})


def test_only_a_lead_changes_the_policy(source, claims):
    analyst, content = make_person("a", claims), lines(*exported(source))
    with pytest.raises(InvalidInput, match="only a lead"):
        run_import(claims, content, by=analyst, policy=PolicyChoice.FILE)
    assert run_import(claims, content, by=analyst).policy.status == "offered"
    assert claims.own_policies.count() == 1


def test_lines_can_come_in_any_order(source, claims):
    assert run_import(claims, lines(*reversed(exported(source)))).notes == []
    assert policy_of(claims, "c").settings == source.policy.settings


def test_a_later_part_of_a_split_file_finds_its_policy_in_the_project(source, claims):
    first, *rest = exported(source)
    run_import(claims, lines(first))
    report = run_import(claims, lines(*rest))
    assert (report.policy.status, report.notes) == ("same", [])
    assert policy_of(claims, "c") == claims.policy


def test_a_line_without_its_policy_is_restored_and_says_what_it_lacks(source, claims, browser_as):
    content = lines(exported(source)[1])
    with pytest.raises(InvalidInput, match="does not hold"):
        run_import(claims, content, policy=PolicyChoice.FILE)
    report = run_import(claims, content)
    assert (report.tally.restored, report.policy.status) == (1, "unknown")
    assert "lacks the settings of policy 3" in report.notes[0]
    assert browser_as().get(f"/projects/claims/cases/{claims.cases.get().pk}/").status_code == 200


@pytest.mark.parametrize("spoiled", [0, 2])
def test_a_bad_line_takes_no_policy_from_the_good_ones_and_its_rejects_stand_alone(source, claims, spoiled):
    records, rejects = exported(source), io.BytesIO()
    records[spoiled]["gold"] = "perhaps"
    run_import(claims, lines(*records), skip_bad=True, rejects=rejects)
    assert policy_of(claims, "b").settings == source.policy.settings
    other = make_project("other", "claim")
    assert run_import(other, rejects.getvalue().replace(b"perhaps", b"")).notes == []
    assert other.policy.rules == source.policy.rules


def test_exports_joined_from_under_two_policies_change_none(source, claims):
    other = make_project("other", "claim")
    store(other, claim("d"))
    report = run_import(claims, lines(*exported(source), *exported(other)))
    assert (report.policy, claims.own_policies.count()) == (None, 1)
    assert "different policies" in report.notes[-1]


def test_format_1_gives_the_policy_of_its_newest_result(questions):
    report = run_import(questions, Path(__file__).with_name("export-format-1.jsonl").read_bytes())
    assert (report.policy.status, questions.policy.rules.second_review) == ("restored", True)


def test_restored_results_are_not_outdated_under_equal_settings_of_another_version(source, claims):
    store(claims, claim("own"))
    run_import(claims, lines(*exported(source)))

    set_policy(project=claims, settings=STRICT, by=None)

    assert progress_of(claims).outdated == 1
