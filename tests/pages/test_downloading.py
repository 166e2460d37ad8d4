from tests.builders import claim, store


def test_a_filtered_list_downloads_as_its_cases(browser_as, claims):
    store(claims, claim("kept", "refutes"), claim("dropped"))
    browser = browser_as(claims, "viewer")
    link = "/projects/claims/export.csv?verdict=REFUTED"
    assert f'href="{link}"' in browser.get("/projects/claims/cases/?verdict=REFUTED").text
    response = browser.get(link)
    assert response["Content-Disposition"].startswith('attachment; filename="claims-')
    assert [line.partition(b",")[0] for line in response.getvalue().splitlines()[1:]] == [b"kept"]


def test_a_bad_filter_downloads_nothing(browser_as, claims):
    assert browser_as(claims).get("/projects/claims/export.csv?status=done").status_code == 400
