import os
import re
import shutil

import pytest
from support import CACHE, FIXTURE, K6, ROOT, expand, install, program, rules, run


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    program("npm")
    folder = tmp_path_factory.mktemp("dist")
    built = run(ROOT / "scripts/dist", folder)
    assert built.returncode == 0, built.stdout
    return folder


@pytest.fixture(scope="module")
def npm_command(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    run("npm", "install", "--offline", "--prefix", folder, next(dist.glob("*.tgz")))
    return folder / "node_modules/.bin/mcprace"


def demos_and_finds_a_lost_update(command, folder):
    demo = run(*command, "demo", "--fail-fast", cwd=folder)
    assert demo.returncode == 0, demo.stdout
    result = run(*command, "run", *K6, "--", "node", *expand("@npm/memory-2026.8.31/dist/index.js"), cwd=folder)
    assert result.returncode == 1, result.stdout
    assert "state/lost-update" in rules(folder / "reports/mcprace")


@pytest.mark.slow
def test_the_jar(dist, tmp_path):
    demos_and_finds_a_lost_update(["java", "-jar", dist / "mcprace.jar"], tmp_path)


@pytest.mark.slow
def test_the_npm_tarball(npm_command, tmp_path):
    demos_and_finds_a_lost_update([npm_command], tmp_path)


@pytest.mark.slow
def test_a_clone(tmp_path):
    assert run("git", "clone", "-q", ROOT.as_uri(), tmp_path / "clone").returncode == 0
    demos_and_finds_a_lost_update([tmp_path / "clone/scripts/mcprace"], tmp_path)


@pytest.mark.slow
def test_the_launchers_work_through_a_link_and_say_when_java_is_missing(dist, npm_command, tmp_path):
    shutil.unpack_archive(next(dist.glob("*.tar.gz")), tmp_path)
    (tmp_path / "link").symlink_to(next(tmp_path.glob("mcprace-*/bin/mcprace")))
    for command in (tmp_path / "link", npm_command):
        assert run(command, "--version").stdout.startswith("mcprace ")
        without = run(command, "--version", env={**os.environ, "JAVA_HOME": str(tmp_path)})
        assert (without.returncode, "Java 17 or newer is needed" in without.stdout) == (2, True)


@pytest.mark.slow
def test_the_launchers_do_not_take_an_old_java_for_findings(dist, npm_command, tmp_path):
    shutil.unpack_archive(next(dist.glob("*.tar.gz")), tmp_path)
    old = tmp_path / "bin/java"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\necho 'openjdk full version \"11.0.2+9\"' >&2\n[ \"$1\" != -XX:+UseSerialGC ]\n")
    old.chmod(0o755)
    for command in (next(tmp_path.glob("mcprace-*/bin/mcprace")), npm_command, ROOT / "scripts/mcprace"):
        result = run(command, "--version", env={**os.environ, "JAVA_HOME": str(tmp_path)})
        assert (result.returncode, "is older" in result.stdout) == (2, True), result.stdout


def test_the_actions_script_gates_and_expands_nothing(tmp_path):
    args = f"--suite mixed --fail-fast --env 'UNUSED=$(touch ran)' -- {' '.join(FIXTURE)} --fault shared-serializer"
    inputs = {"MCPRACE_ARGS": args, "MCPRACE_COMMAND": "run", "MCPRACE_OUT": "out"}
    files = {"GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "output"}
    result = run(ROOT / "packaging/action.sh", cwd=tmp_path, env={**os.environ, **inputs, **files})

    assert result.returncode == 1, result.stdout
    assert "reply/wrong-caller" in (tmp_path / "summary").read_text()
    assert (tmp_path / "output").read_text() == "exit-code=1\n"
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_actionlint_accepts_the_action_and_the_documented_workflows(tmp_path):
    program("go")
    recipe = ["env", f"GOBIN={CACHE}", "go", "install", "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12"]
    install("actionlint", [recipe], [], tmp_path)
    run("git", "init", tmp_path)
    (tmp_path / ".github/workflows").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path)
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    workflows = re.findall(r"```yaml\n(name: .*?)```", pages, re.DOTALL)
    for number, workflow in enumerate(workflows):
        (tmp_path / f".github/workflows/{number}.yml").write_text(workflow.replace("OWNER/mcprace@REF", "./"))
    result = run(CACHE / "actionlint", cwd=tmp_path)

    assert workflows
    assert result.returncode == 0, result.stdout
