"""Whole runs against correct servers whose state a careless reset gets wrong. OriginsTest has the hazards one by one."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import MCPRACE, eventually, expand, rules, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks and reloads need Linux")
slow = pytest.mark.slow
RACE = ["run", "--allow-writes", "--suite", "state", "--seed", "1", "--out", "out"]
HTTP = ["--url", "http://127.0.0.1:{port}/mcp"]


def server(runtime, kind):
    words = ["node", "@real/resets.js"] if runtime == "node" else ["@python:mcp==2.4.1", "@real/resets.py"]
    return [*(part for word in words for part in expand(word)), kind, "{dir}"]


def spent(out, what):
    return sum(cost[what] for cost in json.loads((out / "report.json").read_text())["cost"].values())


def passes(folder, *words):
    result = run(*MCPRACE, *RACE, *words, cwd=folder)
    assert result.returncode == 0, result.stdout
    assert rules(folder / "out") == []
    return " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("runtime", "kind", "options"),
    [
        ("node", "memory", []),
        pytest.param("node", "open-file", [], marks=slow),
        pytest.param("node", "memory", HTTP, marks=slow),
        pytest.param("python", "memory", [], marks=slow),
        pytest.param("python", "memory", HTTP, marks=slow),
        pytest.param("python", "late-sqlite", [], marks=slow),
        pytest.param("python", "sqlite", [], marks=slow),
        pytest.param("python", "thread", [], marks=slow),
    ],
)
def test_most_new_servers_are_forks_or_reloads(tmp_path, runtime, kind, options):
    said = passes(tmp_path, *options, "--", *server(runtime, kind), *(["{port}"] if options else []))
    assert "took a cold start" not in said
    assert spent(tmp_path / "out", "cheapResets") > 2 * spent(tmp_path / "out", "coldStarts")


@slow
@pytest.mark.parametrize(
    ("runtime", "kind", "hazard"),
    [
        ("node", "thread", "a thread"),
        ("node", "library", "state that a fork or a reload does not clear"),
        ("python", "slow-thread", "a thread"),
    ],
)
def test_an_unsafe_reset_gives_way_to_cold_starts(tmp_path, runtime, kind, hazard):
    assert f"took a cold start, since it has {hazard}." in passes(tmp_path, "--", *server(runtime, kind))


@slow
def test_no_hooks_means_cold_starts(tmp_path):
    passes(tmp_path, "--no-hooks", "--", *server("node", "memory"))
    assert spent(tmp_path / "out", "cheapResets") == 0


def processes_with(variable):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if variable.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            pass  # It has ended, or is another user's.
    return found


@pytest.fixture
def short_folder():
    """The path of a socket has about 100 bytes at most, which pytest's own folders use up."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.mark.parametrize(
    ("runtime", "sign", "how"),
    [
        ("node", "own-files", signal.SIGKILL),
        pytest.param("node", "own-files", signal.SIGINT, marks=slow),
        pytest.param("python", "files-*", signal.SIGKILL, marks=slow),
        pytest.param("python", "files-*", signal.SIGINT, marks=slow),
    ],
)
def test_nothing_outlives_a_signal(short_folder, runtime, sign, how):
    variable = f"STARTED_BY={short_folder}"
    command = [MCPRACE[0], f"-Djava.io.tmpdir={short_folder}", *MCPRACE[1:], *RACE, "--env", variable, "--"]
    with subprocess.Popen([*command, *server(runtime, "memory")], cwd=short_folder, stdout=subprocess.DEVNULL) as mcprace:
        try:
            eventually(lambda: list(short_folder.glob(f"mcprace-hook-*/{sign}")))
            assert processes_with(variable)
        finally:
            os.kill(mcprace.pid, how)
    eventually(lambda: not processes_with(variable))
