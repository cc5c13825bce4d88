"""Every shell block of the README and the guides is run, page by page, and every link leads somewhere."""

import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from support import MCPRACE, ROOT, expand

GUIDES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A night of fuzzing is cut short. Every other command runs as it is written.
LAUNCHER = f"""#!/usr/bin/env bash
exec {shlex.join(MCPRACE)} "${{@/#8h/30s}}"
"""
UNFIXED = "return tools[name](input);"


def commands(page):
    """Each has to exit 0, or as its comment says. The tutorial's fix is made where the page gives it."""
    script = ""
    for language, text in re.findall(r"```(sh|js)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "sh":
            script += re.sub(r"  # exits (\d)$", r" && exit 9 || [ $? = \1 ]", text, flags=re.MULTILINE)
        elif page.name == "tutorial.md":
            fixed = (ROOT / "examples/notes/server.js").read_text().replace(UNFIXED, text)
            script += f"printf %s {shlex.quote(fixed)} > examples/notes/server.js\n"
    return script


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


@pytest.fixture
def checkout(tmp_path):
    for folder in ("examples", "drivers"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_modules", "target"))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/mcprace").write_text(LAUNCHER)
    (tmp_path / "bin/mcprace").chmod(0o755)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in GUIDES[1:] if commands(page) and page.name != "install.md"], ids=lambda page: page.name
)
def test_a_guides_commands_give_their_verdicts(page, checkout):
    """Those of the README and of install.md need the packages, and run in test_distribution.py."""
    script = commands(page)
    path = [checkout / "bin", os.environ["PATH"]]
    for packages in re.findall(r"^pip install (.*)", script, re.MULTILINE):
        path.insert(0, os.path.dirname(expand("@python:" + packages.replace(" ", ","))[0]))
    env = {**os.environ, "PATH": os.pathsep.join(map(str, path))}
    with (checkout / "log").open("w") as log:
        shell = subprocess.Popen(
            ["bash", "-ex", "-c", script + "kill $(jobs -p) 2>/dev/null || true"],
            cwd=checkout,
            env=env,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            assert shell.wait(600) == 0, (checkout / "log").read_text()
        finally:
            if shell.returncode != 0:
                subprocess.run(["kill", f"-{signal.SIGTERM}", "--", f"-{shell.pid}"], check=False, stderr=log)


def test_the_sample_finding_is_a_real_one():
    golden = ROOT / "suites/cli/src/test/resources/golden/findings/state-not-linearizable.txt"
    assert golden.read_text() in (ROOT / "docs/findings.md").read_text()


def test_every_link_leads_somewhere():
    broken = []
    for page in [*GUIDES, ROOT / "fixtures/README.md", *(ROOT / "docs/reference").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / (path or page.name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
