from playwright.sync_api import expect

from verdicts.models import Project
from verdicts.tasks import run_jobs
from verdicts.usecases.work.aggregating import decide_all

TABLE = "id,claim,evidence,what it said\n1,The bridge opened.,x,entailment\n2,It closed.,y,perhaps\n"
DROPPED = """text => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "checks.csv"));
    return transfer;
}"""


def test_a_table_is_dropped_mapped_and_imported_without_its_bad_case(tab, claims):
    tab.goto("/projects/claims/import/")
    tab.dispatch_event(".drop-zone", "drop", {"dataTransfer": tab.evaluate_handle(DROPPED, TABLE)})
    tab.get_by_role("button", name="Upload and preview").click()
    tab.get_by_label("what it said").select_option(label="label")
    tab.get_by_role("button", name="Update preview").click()
    expect(tab.locator(".verdict").first).to_have_text("Supported")
    expect(tab.get_by_role("list", name="Problems")).to_contain_text("Line 3")
    for button in ("Import", "Import the 1 good case"):
        tab.get_by_role("button", name=button, exact=True).click()
        expect(tab.get_by_role("progressbar", name="Import")).to_be_visible()
        run_jobs()
    expect(tab.get_by_role("status")).to_contain_text("Imported 1 case.")
    with tab.expect_download() as started:
        tab.get_by_role("link", name="Download the 1 bad case").click()
    assert started.value.suggested_filename == "checks-rejects.csv"
    assert claims.cases.get().external_id == "1"


def test_the_preview_tells_a_guessed_encoding_and_another_can_be_named(tab, claims):
    table = "id,claim,label\n1,Most został otwarty.,supports\n".encode("cp1250")
    tab.goto("/projects/claims/import/")
    tab.locator("input[type=file]").first.set_input_files(
        {"name": "checks.csv", "mimeType": "text/csv", "buffer": table}
    )
    tab.get_by_role("button", name="Upload and preview").click()
    expect(tab.locator("main")).to_contain_text("The file was read as Windows-1252")
    tab.get_by_placeholder("Read as Windows-1252").fill("windows-1250")
    tab.get_by_role("button", name="Update preview").click()
    expect(tab.locator("main")).to_contain_text("Most został otwarty.")


def test_a_table_with_a_column_for_each_judge_takes_only_clicks_from_a_new_project(tab):
    table = (
        "model,question,references,big,mid,small,Human-Eval\n"
        "m1,Largest planet?,Jupiter,True,True,True,True\n"
        "m2,Largest planet?,Jupiter,False,True,,False\n"
    )
    tab.get_by_role("link", name="New project").click()
    tab.get_by_label("Name", exact=True).fill("Trivia")
    tab.get_by_role("radio", name="Items").check()
    tab.get_by_role("button", name="Create project").click()
    tab.get_by_role("link", name="Import", exact=True).click()
    tab.locator("#file").set_input_files({"name": "t.csv", "mimeType": "text/csv", "buffer": table.encode()})
    tab.get_by_role("button", name="Upload and preview").click()
    expect(tab.locator("#panel .chip")).to_have_text(["big", "mid", "small", "references"])
    expect(tab.get_by_label("Which column holds the truth?")).to_have_value('{"Human-Eval": "gold"}')
    expect(tab.get_by_label("Labels", exact=True)).to_have_value("False,True")
    expect(tab.locator("#doubtful")).to_contain_text("1 of 2 cases would go to a person")
    tab.get_by_role("button", name="Confirm and import").click()
    expect(tab.get_by_role("progressbar", name="Import")).to_be_visible()
    run_jobs()
    decide_all()
    tab.get_by_role("link", name="See the cases").click()
    expect(tab.locator("main .verdict")).to_have_count(2)
    project = Project.objects.get()
    assert project.policy.rules.labels == ("False", "True")
    assert list(project.cases.order_by("pk").values_list("verdict", "gold", "status", "fields")) == [
        ("True", "True", "decided", {"references": "Jupiter"}),
        ("False", "False", "needs_review", {"references": "Jupiter"}),
    ]
