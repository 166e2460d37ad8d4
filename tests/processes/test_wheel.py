import re
import subprocess
import sys
import zipfile

import httpx

from tests.programs import ROOT
from tests.servers import wait_for


def test_a_wheel_built_through_the_sdist_serves_its_pages_and_styles(desk):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", desk.folder / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = (desk.folder / "dist").glob("verdict_desk-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(desk.folder / "site")
    desk.env["PYTHONPATH"] = str(desk.folder / "site")
    desk.command = (sys.executable, "-m", "verdicts")
    assert str(desk.folder / "site") in desk.run("diffsettings").stdout.partition("STATICFILES_DIRS")[2]

    desk.serve("--demo")
    link = wait_for(lambda: re.search(r"http\S+/join/\S+", desk.log.read_text()))[0]
    with httpx.Client(base_url=desk.address, trust_env=False) as browser:
        assets = re.findall(
            r'(?:href|src)="(/static/[^"]+)"', browser.get(link).text + browser.get("/api/docs/").text
        )
        assert any(asset.endswith(".css") for asset in assets)
        assert {browser.get(asset).status_code for asset in assets} == {200}
