"""What only the user knows: a voucher's code from a scenario or a recording, and a rule about balances."""

import re
import shlex

import pytest
from support import MCPRACE, ROOT, rules, run

WALLET = ROOT / "examples/wallet"
SERVER = ["node", WALLET / "server.js"]
WRITES = ["--allow-writes", "--env", "DATA={dir}", "--seed", 1, "--fail-fast"]


def race(out, *options, fixed=False):
    return run(*MCPRACE, "run", *WRITES, "--out", out, *options, "--", *SERVER, *(["--fixed"] if fixed else []))


@pytest.fixture
def settings(tmp_path):
    """One key of the example's file."""

    def only(key):
        part = re.search(rf"^{key}:\n( .*\n)+", (WALLET / "mcprace.yaml").read_text(), re.MULTILINE).group()
        assert part.count("\n") <= 10
        (tmp_path / "mcprace.yaml").write_text(part)
        return ["--settings", tmp_path / "mcprace.yaml"]

    return only


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    file = tmp_path_factory.mktemp("recording") / "session.jsonl"
    assert run("node", WALLET / "use.js", *MCPRACE, "record", "--out", file, "--", *SERVER).returncode == 0
    return file


@pytest.mark.slow
def test_a_short_scenario_finds_the_race_and_the_printed_command_replays_it(settings, tmp_path):
    found = race(tmp_path / "out", *settings("scenarios"), "--suite", "scenarios")
    again = run(*shlex.split(re.search(r"Replay:\s+(.*)", found.stdout).group(1)), "--times", 3)

    assert rules(tmp_path / "out") == ["state/duplicate"], found.stdout
    assert again.returncode == 1, again.stdout


@pytest.mark.slow
def test_the_twin_passes_the_scenario(settings, tmp_path):
    result = race(tmp_path / "out", *settings("scenarios"), "--suite", "scenarios", fixed=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("fixed", [False, True])
def test_one_recorded_use_is_enough(recording, tmp_path, fixed):
    result = race(tmp_path, "--session", recording, "--suite", "state", "--skip-tool", "withdraw", fixed=fixed)

    assert result.returncode == (0 if fixed else 1), result.stdout
    assert fixed or "redeem (B) and redeem (C)" in result.stdout


def test_a_recording_is_judged_with_no_model(recording, tmp_path):
    lines = recording.read_text().splitlines()
    (tmp_path / "twice.jsonl").write_text("\n".join([*lines, *(line for line in lines if "credit" in line)]) + "\n")
    twice = run(*MCPRACE, "check", tmp_path / "twice.jsonl")

    assert run(*MCPRACE, "check", recording).returncode == 0
    assert (twice.returncode, "reply/duplicate" in twice.stdout) == (1, True), twice.stdout


@pytest.mark.slow
def test_what_a_command_prints_of_our_secrets_is_withheld(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "hunter-two-three")
    (tmp_path / "mcprace.yaml").write_text("invariants: {never: {command: 'echo is $MY_TOKEN; false'}}")
    result = race(
        tmp_path / "out", "--settings", tmp_path / "mcprace.yaml", "--suite", "state", "--skip-tool", "redeem", fixed=True
    )

    assert "is [withheld]" in result.stdout
    assert not [file for file in (tmp_path / "out").rglob("*.*") if file.is_file() and "hunter" in file.read_text()]


@pytest.mark.slow
@pytest.mark.parametrize("fixed", [False, True])
def test_an_invariant_catches_a_negative_balance(settings, tmp_path, fixed):
    options = ["--suite", "state", "--skip-tool", "redeem", "--severity", "state/*=warning"]
    result = race(tmp_path / "out", *settings("invariants"), *options, fixed=fixed)

    assert result.returncode == (0 if fixed else 1), result.stdout
    assert fixed or "is broken after withdraw (B) and withdraw (C) overlapped" in " ".join(result.stdout.split())
