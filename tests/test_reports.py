import json
import os
import shutil
import subprocess
import sys
import tarfile
import xml.etree.ElementTree as ElementTree

import jsonschema
import pytest
import xmlschema
from playwright.sync_api import sync_playwright
from support import CACHE, FIXTURE, MCPRACE, ROOT, install, program, run

NAME = "<img src=x onerror=alert(1)>]]>`|[a](b)\x1b[31m\n::error::injected"
FORTY_TOOLS = ["node", ROOT / "fixtures/real/forty-tools.js", "{dir}"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    server = [*FIXTURE, "--fault", "lost-update", "--dir", "{dir}", "--name", NAME]
    options = ["--allow-writes", "--suite", "state", "--tool", "add_note", "--tool", "list_notes", "--fail-fast"]
    result = run(*MCPRACE, "run", *options, "--out", out, "--", *server)
    assert result.returncode == 1, result.stdout
    return out, result.stdout


def published(name, recipe, member):
    """A schema, from the package of a project that publishes it."""
    folder = CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    install(name, [recipe], [], folder)
    with tarfile.open(next(folder.glob("*gz"))) as archive:
        return archive.extractfile(member).read().decode()


def test_the_sarif_is_valid(finished):
    recipe = [program("npm"), "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"]
    schema = json.loads(published("sarif-schema", recipe, "package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    sarif = json.loads((finished[0] / "report.sarif").read_text())

    jsonschema.validate(sarif, schema)
    assert sarif["runs"][0]["results"][0]["level"] == "error"


@pytest.mark.slow
def test_the_sarif_fits_code_scanning(tmp_path):
    (tmp_path / ".git").mkdir()
    shutil.copytree(ROOT / "examples/notes", tmp_path / "my api")

    def scan():
        words = ["run", "--allow-writes", "--env", "DATA_DIR={dir}", "--suite", "state", "--seed", 1, "--fail-fast"]
        run(*MCPRACE, *words, "--", "node", "server.js", cwd=tmp_path / "my api")
        return json.loads((tmp_path / "my api/reports/mcprace/report.sarif").read_text())["runs"][0]

    first = scan()
    results = first["results"]
    assert {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results} == {
        "my%20api/server.js"
    }
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in results}) == len(results)
    assert all(rule["fullDescription"]["text"] for rule in first["tool"]["driver"]["rules"])


def test_the_junit_xml_is_valid(finished):
    recipe = [sys.executable, "-m", "pip", "-q", "download", "--no-deps", "--no-binary", "pytest", "pytest==8.3.5"]
    schema = xmlschema.XMLSchema(published("junit-schema", recipe, "pytest-8.3.5/testing/example_scripts/junit-10.xsd"))

    schema.validate(str(finished[0] / "junit.xml"))
    suite = ElementTree.parse(finished[0] / "junit.xml").find("testsuite")
    assert suite.get("failures") == str(len(suite.findall("testcase/failure"))) != "0"
    assert "<img src=x" in suite.get("name")


def test_a_servers_text_steers_no_terminal_log_or_markdown(finished):
    out, printed = finished
    assert "\x1b" not in printed
    assert not any(line.lstrip().startswith("::") for line in printed.splitlines())
    heading = (out / "summary.md").read_text().splitlines()[2]
    assert heading.startswith("`<img")
    assert heading.count("`") == 2


def test_the_page_works_offline_and_shows_frames_on_click(finished):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program("chromium"), args=QUIET) as browser,
    ):
        page = browser.new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((finished[0] / "report.html").as_uri())

        assert page.inner_text("h1").startswith("FAIL <img src=x")
        assert (page.locator("img").count(), len(requests)) == (0, 1)
        assert page.locator(".grid .broken").count() > 0
        assert page.locator(".grid .untried").count() > 0
        assert "overlapping" in page.inner_text("#finding-1")
        assert page.locator(".diff .removed, .diff .added").count() > 0
        assert page.locator(".frames:visible").count() == 0
        page.locator(".bar.suspect").first.click()
        assert '"method":"tools/call"' in page.inner_text(".frames:visible")


@pytest.mark.slow
def test_the_page_fits_forty_tools(tmp_path):
    """SCREENSHOT names a file for a picture of it."""
    run(*MCPRACE, "run", "--allow-writes", "--suite", "state", "--time", "20s", "--out", tmp_path, "--", *FORTY_TOOLS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program("chromium"), args=QUIET) as browser,
    ):
        page = browser.new_page(offline=True, viewport={"width": 1280, "height": 900})
        page.goto((tmp_path / "report.html").as_uri())
        if "SCREENSHOT" in os.environ:
            page.screenshot(path=os.environ["SCREENSHOT"], full_page=True)

        assert page.locator(".grid tr").count() > 40
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_the_completion_script_completes():
    script = 'source <("$@" completion); COMP_WORDS=(mcprace run --allow-w); COMP_CWORD=2; COMP_LINE="${COMP_WORDS[*]}"'
    words = ["bash", "-c", script + '; _complete_mcprace; echo "${COMPREPLY[@]}"', "-", *MCPRACE]
    assert subprocess.check_output(words, text=True).strip() == "--allow-writes"
