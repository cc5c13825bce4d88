"""Run these through scripts/with-engine."""

import json
import os
import signal
import subprocess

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
    assert f"Source: {MEMORY}:109" in result.stdout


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
    with subprocess.Popen(words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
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
