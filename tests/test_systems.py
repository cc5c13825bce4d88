"""Other systems, as far as Linux can play them; the C locale; and a long history."""

import json
import os
from pathlib import Path

import pytest
from support import JAR, MCPRACE, ROOT, eventually, java, rules, run

NOTES = ROOT / "examples/notes/server.js"
SYSTEMS = {"macos": "proc,setsid", "windows": "proc,setsid,signals"}


def on(system):
    return java(f"-Dmcprace.without={SYSTEMS[system]}", "-jar", str(JAR))


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_race_is_found(system, tmp_path):
    result = run(
        *on(system),
        "run",
        "--allow-writes",
        "--fail-fast",
        "--env",
        "DATA_DIR={dir}",
        "--out",
        tmp_path,
        "--",
        "node",
        NOTES,
    )
    assert result.returncode == 1, result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_orphan_is_ended_and_the_report_names_what_is_lacking(system, tmp_path):
    # The inner shell ends while the server runs, so its child belongs to no tree by the end.
    script = f"sh -c 'sleep 600 >/dev/null 2>&1 & echo $! >>{tmp_path}/pids; sleep 0.5' </dev/null; exec node {NOTES}"
    options = ["--suite", "freezes,mixed", "--revision", "2025-11-25", "--env", "DATA_DIR={dir}", "--out", tmp_path / "out"]
    result = run(*on(system), "run", *options, "--", "sh", "-c", script)
    report = json.loads((tmp_path / "out/report.json").read_text())

    def running(pid):
        return run("ps", "-o", "stat=", "-p", pid).stdout.strip()[:1] not in ("", "Z")

    assert (result.returncode, rules(tmp_path / "out")) == (0, []), result.stdout
    eventually(lambda: not any(map(running, (tmp_path / "pids").read_text().split())), 10)
    assert any("no /proc" in note for note in report["notes"])
    assert any("no signals" in note for note in report["notes"]) == (system == "windows")


@pytest.mark.parametrize("place", ["option", "file", "inherited", "folder", "start-folder"])
def test_the_c_locale_spoils_nothing_in_silence(place, tmp_path):
    folder = tmp_path / ("grüße" if place == "folder" else "plain")
    folder.mkdir()
    text = {"file": "env: {A: grüße}", "start-folder": "start-folder: grüße"}.get(place, "{}")
    (folder / "mcprace.yaml").write_text(text)
    options = {"option": ["--env", "A=grüße"], "inherited": ["--env", "A"]}.get(place, [])
    result = run(
        *MCPRACE, "plan", *options, "--", "node", NOTES, cwd=folder, env={**os.environ, "LC_ALL": "C", "A": "grüße"}
    )

    assert (result.returncode, "LC_ALL=C.UTF-8" in result.stdout) == (2, True), result.stdout


def test_variables_stay_as_typed(tmp_path):
    (tmp_path / "mcprace.yaml").write_text("env: {A: no, B: 007, C: 3.10, D: grüße}")
    script = f'echo "$A $B $C $D" >seen; exec node {NOTES}'
    run(*MCPRACE, "plan", "--", "sh", "-c", script, cwd=tmp_path, env={**os.environ, "LC_ALL": "C.UTF-8"})

    assert (tmp_path / "seen").read_text() == "no 007 3.10 grüße\n"


@pytest.mark.slow
def test_a_million_operations_are_checked_in_a_gigabyte(tmp_path):
    history = Path(tmp_path, "history.jsonl")
    with history.open("w") as file:
        for number in range(1_000_000):
            event = {"process": number % 8, "f": ("write", "read")[number % 2], "value": number // 2}
            file.writelines(json.dumps({**event, "type": kind}) + "\n" for kind in ("invoke", "ok"))
    result = run("java", "-Xmx1g", "-jar", JAR, "check", "--model", "register", history)

    assert history.stat().st_size > 108e6
    assert result.stdout == f"{history}: linearizable\n"
