import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import CACHE, FIXTURE, JAR, K6, ROOT, certify, expand, free_port, install, program, rules, run, serving


@pytest.fixture(scope="module")
def npm_command(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    run("npm", "install", "--offline", "--prefix", folder, next(dist.glob("*.[0-9].tgz")))
    return folder / "node_modules/.bin/mcprace"


@pytest.fixture(scope="module")
def no_java(tmp_path_factory):
    """An environment with every program but Java's."""
    folder = tmp_path_factory.mktemp("path")
    for directory in filter(os.path.isdir, os.environ["PATH"].split(os.pathsep)):
        for name in set(os.listdir(directory)) - set(os.listdir(folder)) - {"java", "javac", "mvn"}:
            (folder / name).symlink_to(Path(directory, name))
    path = os.pathsep.join([str(folder), os.path.dirname(expand("@python:uv==0.9.5")[0])])
    return {**{name: value for name, value in os.environ.items() if name != "JAVA_HOME"}, "PATH": path}


@pytest.fixture(scope="module")
def with_runtime(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run(sys.executable, "-m", "venv", folder / "wheel")
    run(folder / "wheel/bin/pip", "install", next(dist.glob("*.whl")))
    run("npm", "install", "--offline", "--prefix", folder, next(dist.glob("*-linux-*.tgz")))
    shutil.unpack_archive(next(dist.glob("*-linux-*.tar.gz")), folder)
    archive = next(folder.glob("mcprace-*/bin/mcprace"))
    return {"wheel": folder / "wheel/bin/mcprace", "npm": folder / "node_modules/.bin/mcprace", "archive": archive}


def finds_a_lost_update(command, folder, env=None):
    result = run(*command, "run", *K6, "--", "node", *expand("@npm/memory-2026.8.31/dist/index.js"), cwd=folder, env=env)
    assert result.returncode == 1, result.stdout
    assert "state/lost-update" in rules(folder / "reports/mcprace")
    assert "WARNING: " not in result.stdout


def demos_and_finds_a_lost_update(command, folder):
    demo = run(*command, "demo", "--fail-fast", cwd=folder)
    assert demo.returncode == 0, demo.stdout
    finds_a_lost_update(command, folder)


@pytest.mark.slow
def test_no_download_is_over_60_megabytes(dist):
    assert max(file.stat().st_size for file in dist.iterdir()) <= 60e6


@pytest.mark.slow
@pytest.mark.parametrize("package", ["wheel", "npm"])
def test_a_package_needs_no_java(package, with_runtime, no_java, tmp_path):
    finds_a_lost_update([with_runtime[package]], tmp_path, no_java)


@pytest.mark.slow
@pytest.mark.parametrize("package", ["wheel", "archive"])
def test_a_trimmed_runtime_has_tls_sqlite_and_postgres(package, with_runtime, no_java, tmp_path):
    def mcprace(*words, code=0):
        result = run(with_runtime[package], *words, cwd=tmp_path, env=no_java)
        assert result.returncode == code, result.stdout
        return " ".join(result.stdout.split())

    port, trust = free_port(), certify(tmp_path)
    with serving(port, "node", ROOT / "fixtures/real/network.js", "tls", port, tmp_path):
        mcprace("plan", "--ca-file", trust, "--url", f"https://127.0.0.1:{port}/mcp")
    wallet = ["--", "node", ROOT / "examples/wallet/server.js", "--fixed"]
    mcprace("plan", "--database", "postgres", "--env", "DATABASE_URL={database}", *wallet)
    server = [sys.executable, ROOT / "fixtures/real/sqlite_counter.py", "{dir}"]
    assert "pets" in mcprace("run", "--allow-writes", "--suite", "state", "--fail-fast", "--", *server, code=1)


@pytest.mark.slow
@pytest.mark.parametrize("installer", ["pip", "npm"])
def test_an_install_from_git(installer, tmp_path):
    if installer == "pip":
        run(sys.executable, "-m", "venv", tmp_path)
    words = [tmp_path / "bin/pip", "install"] if installer == "pip" else ["npm", "install", "--prefix", tmp_path]
    installed = run(*words, "git+" + ROOT.as_uri(), timeout=600)
    assert installed.returncode == 0, installed.stdout
    finds_a_lost_update([tmp_path / ("bin" if installer == "pip" else "node_modules/.bin") / "mcprace"], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/install.md"])
def test_the_commands_that_install_work(page, dist, no_java, tmp_path):
    """The build, the tests and the engine that they also name are run by the other tests."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "dist").symlink_to(dist)
    lines = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)).splitlines()
    script = [f"{line.split(' #')[0]} || [ $? = 1 ]" for line in lines if not line.startswith(("scripts/", "docker "))]
    env = {
        **no_java,
        "npm_config_prefix": str(tmp_path),
        "UV_TOOL_DIR": str(tmp_path / "uv"),
        "UV_TOOL_BIN_DIR": str(tmp_path / "bin"),
    }
    result = run("bash", "-ec", "\n".join(script), cwd=tmp_path, env={**env, "PATH": f"{tmp_path}/bin:{env['PATH']}"})
    assert result.returncode == 0, result.stdout
    assert page != "README.md" or "FAIL: " in result.stdout


@pytest.mark.slow
def test_the_notice_is_that_of_the_jar():
    notice = run(ROOT / "scripts/notice", stderr=None).stdout
    assert notice == (ROOT / "NOTICE").read_text()
    assert all(name in notice for name in ("Public Suffix List", "Bouncy Castle", "Guava", "jqwik"))
    with zipfile.ZipFile(JAR) as jar:
        assert jar.read("META-INF/LICENSE") == (ROOT / "LICENSE").read_bytes()
        assert any(re.match(r"META-INF/third-party/postgresql.*LICENSE", name) for name in jar.namelist())


def test_the_manifests_agree_on_the_version():
    assert (
        run("java", "-jar", JAR, "--version").stdout.split()[1] == json.loads((ROOT / "package.json").read_text())["version"]
    )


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
    shutil.unpack_archive(next(dist.glob("*.[0-9].tar.gz")), tmp_path)
    (tmp_path / "link").symlink_to(next(tmp_path.glob("mcprace-*/bin/mcprace")))
    for command in (tmp_path / "link", npm_command):
        assert run(command, "--version").stdout.startswith("mcprace ")
        without = run(command, "--version", env={**os.environ, "JAVA_HOME": str(tmp_path)})
        assert (without.returncode, "Java 17 or newer is needed" in without.stdout) == (2, True)


@pytest.mark.slow
def test_the_launchers_do_not_take_an_old_java_for_findings(dist, npm_command, tmp_path):
    shutil.unpack_archive(next(dist.glob("*.[0-9].tar.gz")), tmp_path)
    old = tmp_path / "bin/java"
    old.parent.mkdir()
    old.write_text('#!/bin/sh\necho \'openjdk full version "11.0.2+9"\' >&2\n[ "$1" != -XX:+UseSerialGC ]\n')
    old.chmod(0o755)
    for command in (next(tmp_path.glob("mcprace-*/bin/mcprace")), npm_command, ROOT / "scripts/mcprace"):
        result = run(command, "--version", env={**os.environ, "JAVA_HOME": str(tmp_path)})
        assert (result.returncode, "is older" in result.stdout) == (2, True), result.stdout


def test_the_actions_script_gates_and_expands_nothing(tmp_path):
    args = f"--suite mixed --fail-fast --env 'UNUSED=$(touch ran)' -- {' '.join(FIXTURE)} --fault shared-serializer"
    inputs = {"MCPRACE_ARGS": args, "MCPRACE_COMMAND": "run", "MCPRACE_OUT": "out"}
    files = {"GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "output"}
    # As near to bash 3.2 as a newer one gets.
    (tmp_path / "old-bash").write_text("enable -n mapfile readarray")
    bash = {"BASH_COMPAT": "32", "BASH_ENV": "./old-bash", "MCPRACE_PROGRAM": f"java -jar '{JAR}'"}
    result = run(ROOT / "packaging/action.sh", cwd=tmp_path, env={**os.environ, **inputs, **files, **bash})

    assert result.returncode == 1, result.stdout
    assert "reply/wrong-caller" in (tmp_path / "summary").read_text()
    assert (tmp_path / "output").read_text() == "exit-code=1\n"
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_the_action_needs_no_maven_once_its_build_is_cached(no_java, tmp_path):
    env = {
        **os.environ,
        "MCPRACE_BUILD": str(tmp_path / "build"),
        "GITHUB_OUTPUT": "output",
        "GITHUB_STEP_SUMMARY": "summary",
    }
    for step in ("key", "build"):
        assert run(ROOT / "packaging/action.sh", step, cwd=tmp_path, env=env).returncode == 0
    inputs = {"MCPRACE_COMMAND": "demo", "MCPRACE_ARGS": "--fail-fast", "MCPRACE_OUT": "out", "PATH": no_java["PATH"]}
    home = str(Path(program("java")).resolve().parent.parent)
    result = run(ROOT / "packaging/action.sh", cwd=tmp_path, env={**env, **inputs, "JAVA_HOME": home})

    assert result.returncode == 0, result.stdout
    assert re.fullmatch(r"key=mcprace-\w{40}\nexit-code=0\n", (tmp_path / "output").read_text())


@pytest.mark.slow
def test_actionlint_accepts_the_action_and_the_documented_workflows(tmp_path):
    program("go")
    recipe = ["env", f"GOBIN={CACHE}", "go", "install", "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12"]
    install("actionlint", [recipe], [], tmp_path)
    run("git", "init", tmp_path)
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    shutil.copy(ROOT / "action.yml", tmp_path)
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    workflows = re.findall(r"```yaml\n(name: .*?)```", pages, re.DOTALL)
    for number, workflow in enumerate(workflows):
        (tmp_path / f".github/workflows/{number}.yml").write_text(workflow.replace("OWNER/mcprace@REF", "./"))
    result = run(CACHE / "actionlint", cwd=tmp_path)

    assert workflows
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("activated", [False, True])
def test_under_uvx_the_server_gets_the_users_python(tmp_path, activated):
    (tmp_path / "jdk4py.py").write_text(f"JAVA = {str(tmp_path / 'java')!r}")
    (tmp_path / "java").write_text('#!/bin/sh\necho "$PATH"')
    (tmp_path / "java").chmod(0o755)
    ours = os.path.dirname(sys.executable)
    env = {"PATH": f"{ours}:/theirs", "PYTHONPATH": f"{tmp_path}:{ROOT}/packaging/python"}
    env |= {"VIRTUAL_ENV": sys.prefix} if activated else {"UV": "uv"}
    result = run(sys.executable, "-B", "-c", "import mcprace; mcprace.main()", env=env)

    assert result.stdout.strip() == (f"{ours}:/theirs" if activated else "/theirs")
