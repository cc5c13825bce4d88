"""Whole runs against servers that use files outside {dir}, in a scratch home folder."""

import contextlib
import json
import os
import shutil
import sqlite3
import sys

import pytest
from support import MCPRACE, ROOT, program, run

REAL = ROOT / "fixtures/real"
CHORES = json.dumps([{"id": "c7", "title": "Water the ferns"}], indent=2)
# What mcprace has to go by: options for Java, and for the run.
MEANS = {
    "hook": ([], []),
    "strace": ([], ["--no-hooks"]),
    "hook alone": (["-Dmcprace.without=strace"], []),
    "neither": (["-Dmcprace.without=strace"], ["--no-hooks"]),
}


def cases(quick, servers):
    return [
        pytest.param(server, means, marks=[] if (server, means) in quick else [pytest.mark.slow])
        for server in servers
        for means in MEANS
    ]


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "home"
    (folder / ".cache/chores").mkdir(parents=True)
    (folder / ".cache/chores/count.json").write_text("1")
    (folder / "calls.txt").write_text("saved\n")
    (folder / ".chores.json").write_text(CHORES)
    with contextlib.closing(sqlite3.connect(folder / ".chores.db")) as database:
        database.executescript("create table chores(title); insert into chores values ('Sweep the porch')")
    return folder


def mcprace(home, server, means):
    java, options = MEANS[means]
    if not java:
        program("strace")
    script, habit = server.split()
    command = [shutil.which("node") if script.endswith(".js") else sys.executable, REAL / script, habit]
    words = ["run", "--allow-writes", "--env", "DATA_DIR={dir}", "--suite", "state", "--time", "5s", "--out", "out"]
    env = {**os.environ, "HOME": str(home), "XDG_STATE_HOME": str(home.parent)}
    return run(MCPRACE[0], *java, *MCPRACE[1:], *words, *options, "--", *command, cwd=home.parent, env=env)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def assert_stopped(home, server, means, named):
    before = contents(home)
    result = mcprace(home, server, means)

    assert contents(home) == before
    assert result.returncode == 3, result.stdout
    assert named in "".join(result.stdout.split())


def assert_tested(home, result):
    report = json.loads((home.parent / "out/report.json").read_text())

    assert "{dir}" not in json.dumps(report["doubts"]), result.stdout
    assert report["stats"]["tools"]["add_chore"]["accepted"] > 1, result.stdout


@pytest.mark.parametrize(
    ("server", "means"),
    cases(
        {("outside.js rewrites", "hook"), ("outside.js flushes", "strace"), ("outside.py file", "neither")},
        ["outside.js rewrites", "outside.js flushes", "outside.py file", "outside.py sqlite"],
    )
    + [("outside.js delegates", "hook")],
)
def test_a_server_that_ignores_the_folder_is_stopped_before_it_changes_a_byte(home, server, means):
    assert_stopped(home, server, means, str(home / (".chores.db" if "sqlite" in server else ".chores.json")))


@pytest.mark.slow
@pytest.mark.parametrize(("means", "named"), [("hook", "chores/.git/"), ("neither", "maybeyours")])
def test_a_repository_gets_no_commit(home, means, named):
    git = [program("git"), "-C", home / "chores", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    (home / "chores").mkdir()
    run(*git, "init")
    run(*git, "commit", "--allow-empty", "-m", "Polish the doorknob")

    assert_stopped(home, "outside.py git", means, named)


@pytest.mark.parametrize(
    ("server", "means"),
    cases(
        {("outside.js litters", "hook"), ("outside.py samples", "strace")},
        ["outside.js samples", "outside.js litters", "outside.py samples"],
    )
    + [pytest.param("outside.js seeds", "hook", marks=pytest.mark.slow)],
)
def test_samples_logs_and_caches_do_not_stop_a_run(home, server, means):
    assert_tested(home, mcprace(home, server, means))
    assert (home / ".chores.json").read_text() == CHORES


def test_a_server_that_has_only_asked_whether_its_file_exists_uses_the_folder(home):
    assert_tested(home, mcprace(home, "outside.py settings", "strace"))


@pytest.mark.slow
@pytest.mark.parametrize("means", ["strace", "neither"])
def test_a_start_folder_is_tested_only_if_the_server_reads_that_copy(home, means):
    (home.parent / "start").mkdir()
    (home.parent / "start/chores.json").write_text(CHORES)
    (home.parent / "mcprace.yaml").write_text("start-folder: start\n")
    assert_stopped(home, "outside.js rewrites", means, ".chores.json")

    (home.parent / "start/chores.json").write_text(CHORES.replace("Water the ferns", "Oil the hinges"))
    assert_tested(home, mcprace(home, "outside.js stores", means))


@pytest.mark.parametrize(("state", "overwritten"), [("--allow-real-state", False), ("--env=DATA={dir}", True)])
def test_a_name_that_a_refusal_lists_is_tried_on_throwaway_state_alone(tmp_path, state, overwritten):
    server = [program("node"), REAL / "projects.js", tmp_path / "log"]
    result = run(*MCPRACE, "learn", "--allow-writes", state, "--", *server, cwd=tmp_path)

    assert "set_description" in result.stdout
    assert (tmp_path / "log").exists() == overwritten, result.stdout
