"""Run these through scripts/with-engine."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import K6, MCPRACE, ROOT, eventually, need, rules, run

IMAGE = "mcprace-test:node"
MEMORY = "/app/node_modules/memory-2026.8.31/dist/index.js"


def docker(*words):
    return run("docker", *words).stdout.split()


@pytest.fixture(scope="module", autouse=True)
def image():
    need("an engine from scripts/with-engine", os.environ.get("MCPRACE_IN_NAMESPACE"))
    assert run(ROOT / "scripts/node-image", IMAGE).returncode == 0


@pytest.fixture(autouse=True)
def nothing_is_left():
    yield
    assert docker("ps", "-aq") == []
    assert docker("volume", "ls", "-q") == []


def test_a_lost_update_is_found_over_stdio_in_a_built_image_that_is_not_root(tmp_path):
    (tmp_path / "Dockerfile").write_text(f'FROM {IMAGE}\nUSER 4321\nCMD ["{MEMORY}"]\n')
    result = run(*MCPRACE, "run", *K6, "--dockerfile", tmp_path, "--out", tmp_path / "out")

    assert "state/lost-update" in rules(tmp_path / "out"), result.stdout
    assert "zq" in (tmp_path / "out/findings/state-lost-update-1.files/memory.jsonl").read_text()
    # Where createEntities saves the graph.
    assert f"Source: {MEMORY}:121" in result.stdout


@pytest.mark.slow
def test_cross_talk_is_found_over_http(tmp_path):
    server = ["/app/sdk-v1.js", "1.25.3", "shared-transport", "3000"]
    options = ["--image", IMAGE, "--port", "3000", "--env", "HOST=0.0.0.0", "--suite", "ids", "--fail-fast"]
    result = run(*MCPRACE, "run", *options, "--out", tmp_path, "--", *server)

    assert "reply/wrong-caller" in rules(tmp_path), result.stdout


@pytest.mark.slow
def test_a_correct_server_passes_even_when_frozen(tmp_path):
    options = ["--image", IMAGE, "--suite", "mixed,freezes,pipes", "--revision", "2025-11-25"]
    result = run(*MCPRACE, "run", *options, "--out", tmp_path, "--", "/app/sdk-v2.js", "stdio")

    assert result.returncode == 0, result.stdout
    assert json.loads((tmp_path / "report.json").read_text())["stats"]["workloads"]["freezes"] > 0


@pytest.mark.slow
def test_a_stdio_container_has_no_network_and_its_stderr_is_shown(tmp_path):
    script = "console.error('interfaces:', Object.keys(require('os').networkInterfaces()).join()); process.exit(7)"
    result = run(*MCPRACE, "run", "--image", IMAGE, "--out", tmp_path, "--", "-e", script)

    assert result.returncode == 2
    assert "code 7" in result.stdout
    assert result.stdout.rstrip().endswith("interfaces: lo")


@pytest.mark.slow
def test_ctrl_c_removes_every_container(tmp_path):
    words = [*MCPRACE, "run", "--image", IMAGE, "--out", str(tmp_path), "--", "/app/sdk-v2.js", "stdio"]
    with subprocess.Popen(words) as process:
        eventually(lambda: len(docker("ps", "-q")) > 1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_missing_image_or_engine_names_the_remedy(tmp_path):
    missing = run(*MCPRACE, "run", "--image", "127.0.0.1:1/absent:1", "--out", tmp_path)
    nowhere = {**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/none.sock", "HOME": str(tmp_path)}
    no_engine = run(*MCPRACE, "run", "--image", IMAGE, "--out", tmp_path, env=nowhere)

    assert (missing.returncode, no_engine.returncode) == (2, 2)
    assert "Build or pull it first" in missing.stdout
    assert "Start Docker" in no_engine.stdout


def image_of(name, *programs, more=()):
    """An image of these programs of this machine, with their libraries."""
    libraries = {word for word in run("ldd", *programs).stdout.split() if word.startswith("/") and not word.endswith(":")}
    files = subprocess.Popen(["tar", "-ch", *programs, *libraries, *more], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with files:
        assert run("docker", "import", "-", name, stdin=files.stdout).returncode == 0


@pytest.mark.slow
def test_the_packages_own_runtime_drives_containers_and_fits_an_image(dist, tmp_path):
    shutil.unpack_archive(next(dist.glob("*-linux-*.tar.gz")), tmp_path)
    launcher = next(tmp_path.glob("mcprace-*/bin/mcprace"))
    planned = run(launcher, "plan", "--image", IMAGE, "--", MEMORY)
    assert "read_graph" in planned.stdout

    tools = [shutil.which(name) for name in ("ln", "dirname", "readlink", "node")]
    image_of(
        "mcprace-test:base",
        "/bin/sh",
        *tools,
        more=["--no-recursion", "/usr/local/bin", "/tmp", "/lib/x86_64-linux-gnu/libz.so.1"],
    )
    build = ["-f", ROOT / "packaging/Dockerfile", "--build-arg", "BASE=mcprace-test:base", "-t", "mcprace-test:own", dist]
    built = run("docker", "build", "--network", "none", *build, env={**os.environ, "DOCKER_BUILDKIT": "0"})
    assert built.returncode == 0, built.stdout
    demo = run("docker", "run", "--rm", "--network", "none", "mcprace-test:own", "demo", "--fail-fast")
    assert demo.returncode == 0, demo.stdout


@pytest.mark.slow
def test_a_database_comes_from_an_image(tmp_path):
    home = max(Path("/usr/lib/postgresql").iterdir())
    more = [home / "lib/plpgsql.so", home / "lib/dict_snowball.so", "/usr/share/postgresql", "/usr/share/zoneinfo/UTC"]
    image_of(
        "mcprace-test:programs",
        "/bin/sh",
        home / "bin/initdb",
        home / "bin/postgres",
        more=[*more, "/etc/passwd", "--no-recursion", "/tmp"],
    )
    start = (
        f"echo $POSTGRES_PASSWORD >/tmp/secret; {home}/bin/initdb -D /tmp/db -U $POSTGRES_USER --pwfile /tmp/secret; "
        f"echo create database $POSTGRES_DB | {home}/bin/postgres --single -D /tmp/db postgres; "
        f"echo host all all all scram-sha-256 >>/tmp/db/pg_hba.conf; exec {home}/bin/postgres -D /tmp/db -h 0.0.0.0 -k /tmp"
    )
    recipe = f"FROM mcprace-test:programs\nUSER nobody\nCMD {start}\n"
    run(
        "docker",
        "build",
        "-t",
        "mcprace-test:postgres",
        "-",
        stdin=None,
        input=recipe,
        env={**os.environ, "DOCKER_BUILDKIT": "0"},
    )
    options = ["--database-image", "mcprace-test:postgres", "--migrate", 'psql "{database}" -c "create table t (n int)"']
    result = run(*MCPRACE, "plan", *options, "--env", "URL={database}", "--", "node", ROOT / "examples/wallet/server.js")

    assert result.returncode == 0, result.stdout
    assert "Exception" not in result.stdout
