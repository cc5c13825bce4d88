"""No server makes mcprace hang, run out of a 512 MB heap, or leave something behind."""

import json
import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import FIXTURE, JAR, MCPRACE, ROOT, eventually, java, program, run, stored_files_are_whole

ILL = ROOT / "fixtures/real/ill.js"
# What is asserted of these takes learning to its end, also on a busy machine.
WITH_ODD_SCHEMAS = {"recursive-schema", "recursive-union", "huge-bound", "backtracking"}


def deadline(seconds):
    """--start-timeout, half as much again as --time, and the grace of docs/reference/limits.md."""
    return 5 + 1.5 * seconds + 20


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def processes_naming(folder):
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [command.parent.name] * (str(folder).encode() in command.read_bytes())
        except OSError:
            continue
    return found


def in_scratch(tmp_path):
    (tmp_path / "tmp").mkdir(exist_ok=True)
    return java("-Xmx512m", f"-Djava.io.tmpdir={tmp_path}/tmp", "-jar", str(JAR))


def assert_nothing_is_left(tmp_path):
    eventually(lambda: not processes_naming(tmp_path), 5)
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.parametrize(
    ("mode", "codes", "said"),
    [
        ("endless-line", {2}, "--limit frame-bytes"),
        slow("binary", {1, 2}, "--limit scenario-|frame/"),
        slow("invalid-utf8", {1}, "not valid UTF-8"),
        slow("deep-nesting", {2}, "--limit nesting"),
        slow("notification-flood", {2}, "--limit scenario-frames"),
        slow("stderr-flood", {0, 3}, "0 errors"),
        slow("cursor-loop", {2}, "same cursor twice"),
        slow("endless-pages", {2}, "--limit pages"),
        slow("many-tools", {0, 3}, "0 errors"),
        slow("recursive-schema", {0, 3}, "(?s)doubling: no arguments were found.*0 errors"),
        slow("recursive-union", {0, 3}, r"(?s)expression \d+ [1-9].*0 errors"),
        slow("huge-bound", {0, 3}, "(?s)count: no arguments were found.*0 errors"),
        slow("backtracking", {0, 3}, "(?s)huge: no arguments were found.*0 errors"),
        slow("trickle", {3}, "0 errors, 0 warnings"),
        slow("never-reads", {2}, "stayed silent"),
        slow("ignores-sigterm", {0, 3}, "0 errors"),
        ("grandchildren", {0, 3}, "0 errors"),
        slow("odd-files", {0, 3}, "0 errors"),
        slow("http endless-stream", {3}, "0 errors"),
        ("http redirect", {2}, "redirect to /mcp"),
    ],
)
def test_it_ends_in_time_with_a_documented_code(mode, codes, said, tmp_path):
    http = mode.startswith("http ")
    seconds = 12 if mode in WITH_ODD_SCHEMAS else 4
    options = ["--allow-writes", "--time", f"{seconds}s", "--start-timeout", "5s", "--limit", "pages=300"]
    options += ["--out", tmp_path / "out"]
    server = [
        *["--url", "http://127.0.0.1:{port}/mcp"] * http,
        "--",
        program("node"),
        ILL,
        mode.split()[-1],
        "{dir}",
        *["{port}"] * http,
    ]
    result = run(*in_scratch(tmp_path), "run", *options, *server, timeout=deadline(seconds))

    assert result.returncode in codes, result.stdout
    assert re.search(said, re.sub(r"\s+", " ", result.stdout)), result.stdout
    assert_nothing_is_left(tmp_path)


@pytest.mark.slow
def test_a_reply_of_32_mib_is_taken(tmp_path):
    options = ["--env", f"PADDING={32 << 20}", "--suite", "mixed", "--time", "15s", "--out", tmp_path / "out"]
    result = run(*in_scratch(tmp_path), "run", *options, "--", program("node"), ILL, "plain")

    assert result.returncode in (0, 3), result.stdout
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert report["findings"] == []
    assert report["stats"]["tools"]["echo"]["accepted"] > 0
    assert not any("stopped early" in doubt for doubt in report["doubts"])


def test_batches_of_large_replies_are_sized_to_fit_the_limit(tmp_path):
    options = ["--env", "PADDING=100000", "--limit", "scenario-bytes=1M", "--suite", "mixed", "--out", tmp_path / "out"]
    result = run(*in_scratch(tmp_path), "run", *options, "--", program("node"), ILL, "plain")

    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("seed", range(int(os.environ.get("INTERRUPTIONS", "1"))))
def test_an_interruption_leaves_nothing_running_and_no_half_written_file(seed, tmp_path):
    chance = random.Random(seed)
    server = [*FIXTURE, "--fault", "lost-update", "--dir", "{dir}"]
    suites = chance.choice(["all", "state", "freezes"])
    words = [
        chance.choice(["run", "fuzz"]),
        "--allow-writes",
        "--suite",
        suites,
        "--jobs",
        chance.choice("112"),
        "--out",
        tmp_path / "out",
    ]
    stop = chance.choice([signal.SIGINT, signal.SIGTERM])
    with subprocess.Popen([*in_scratch(tmp_path), *words, "--", *server], stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: any((tmp_path / "tmp").iterdir()))
            # The moment is the input here; any is as good as another.
            time.sleep(chance.uniform(0, 9))
            process.send_signal(stop)
            assert process.wait(30) == 128 + stop
        finally:
            process.kill()

    assert_nothing_is_left(tmp_path)
    stored_files_are_whole(tmp_path / "out")


@pytest.mark.slow
def test_ctrl_c_ends_what_a_running_check_has_put_in_the_background(tmp_path):
    began = tmp_path / "began"
    check = f"tail -f {began} >/dev/null & echo >{began}.now; wait"
    began.touch()
    words = ["run", "--allow-writes", "--suite", "state", "--verify", check, "--out", tmp_path / "out"]
    words += ["--", *FIXTURE, "--twin", "lost-update", "--dir", "{dir}"]
    with subprocess.Popen([*in_scratch(tmp_path), *words], start_new_session=True, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(began.with_suffix(".now").exists)
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()

    assert_nothing_is_left(tmp_path)


def test_an_echoed_secret_is_in_no_output(tmp_path):
    secret = 'swordfish-"9f8e7d6c5b4a3210'
    options = ["--env", f"SECRET={secret}", "--suite", "mixed", "--fail-fast", "--out", tmp_path]
    result = run(*MCPRACE, "fuzz", *options, "--", program("node"), ILL, "tells-secrets")
    everything = result.stdout + "".join(file.read_text() for file in tmp_path.rglob("*") if file.is_file())

    assert "[withheld]" in everything
    assert "swordfish" not in everything
    assert "9f8e7d6c" not in everything
    assert "withheld from the finding" in run(*MCPRACE, "replay", tmp_path).stdout


def test_a_full_disk_costs_no_earlier_report_and_no_file_of_the_user(tmp_path):
    earlier = '{"kind": "report", "mcprace": "0.1.0"}'
    (tmp_path / "report.json").write_text(earlier)
    (tmp_path / "notes.txt").write_text("mine")
    words = [*MCPRACE, "run", "--suite", "mixed", "--time", "2s", "--out", tmp_path, "--", *FIXTURE]
    result = run("bash", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "-", *words)

    assert (result.returncode, "cannot write to" in result.stdout) == (2, True), result.stdout
    assert {file.name: file.read_text() for file in tmp_path.rglob("*") if file.is_file()} == {
        "report.json": earlier,
        "notes.txt": "mine",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("summary.md", "# Why we adopted mcprace"),
        ("junit.xml", '<testsuites><testsuite name="my_mcprace_wrapper"/></testsuites>'),
        ("report.json", '{"verdict": "pass"}'),
    ],
)
def test_a_users_file_with_one_of_our_names_is_not_replaced(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    result = run(*MCPRACE, "run", "--out", tmp_path, "--", *FIXTURE)

    assert (result.returncode, (tmp_path / name).read_text()) == (2, text)
