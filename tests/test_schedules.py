"""Races across an await, in servers on the official SDKs, and their locked twins."""

import socket
import subprocess

import pytest
from hook_driver import line_with
from support import MCPRACE, ROOT, eventually, expand, free_port, program, rules, run

REAL = ROOT / "fixtures/real"
RACE = ["run", "--allow-writes", "--cwd", "{dir}", "--suite", "state", "--fail-fast", "--seed", "1", "--out", "out"]
slow = pytest.mark.slow


def command(server):
    file, kind = server.split()
    if file == "awaits.js":
        return ["node", *expand("@real/awaits.js"), kind]
    return [*expand("@python:mcp==1.30.0,redis==6.4.0"), REAL / file, kind]


@pytest.fixture
def variables(server, tmp_path):
    if not server.endswith("redis"):
        yield []
        return
    port = free_port()
    words = [program("redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.DEVNULL) as redis:
        try:
            eventually(lambda: accepts(port))
            yield ["--env", f"REDIS_URL=redis://127.0.0.1:{port}"]
        finally:
            redis.terminate()


def accepts(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def prose(result):
    return " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("server", "mark"),
    [
        ("awaits.js window", "// waits"),
        pytest.param("awaits.py thread", "# waits", marks=slow),
        pytest.param("awaits.js redis", "// gets", marks=slow),
        pytest.param("awaits.py redis", "# gets", marks=slow),
    ],
)
def test_the_await_is_named_and_one_try_replays_it_and_the_twin_passes_a_sweep(tmp_path, server, mark, variables):
    file = server.split()[0]
    line = line_with(REAL / file, mark)
    result = run(*MCPRACE, *RACE, *variables, "--", *command(server), cwd=tmp_path)

    assert result.returncode == 1, result.stdout
    assert f"A waited at {file}:{line}" in prose(result)
    assert f"A went on at {file}:{line + 1}." in prose(result)
    assert f"A waited at {file}:{line}" in (tmp_path / "out/report.html").read_text()

    again = run(*MCPRACE, "replay", "out", *variables, "--out", tmp_path / "again", cwd=tmp_path)
    assert (again.returncode, "reproduced 1 of 1" in again.stdout) == (1, True), again.stdout

    fixed = run(*MCPRACE, "replay", "out", *variables, "--cwd", "{dir}", "--", *command(server), "locked", cwd=tmp_path)
    assert fixed.returncode == 0, fixed.stdout
    assert "Those tries cover every single preemption" in prose(fixed)


@slow
def test_a_stale_cache_is_put_down_to_the_await_of_the_read(tmp_path):
    result = run(*MCPRACE, *RACE, "--", *command("awaits.js cache"), cwd=tmp_path)

    assert f"waited at awaits.js:{line_with(REAL / 'awaits.js', '// loads')}" in prose(result)
    assert run(*MCPRACE, *RACE, "--", *command("awaits.js cache"), "locked", cwd=tmp_path).returncode == 0


@slow
def test_a_race_that_no_hold_shows_has_the_lines_of_a_call_made_alone(tmp_path):
    result = run(*MCPRACE, *RACE, "--", *command("awaits.js waiters"), cwd=tmp_path)

    waits = f"waits at awaits.js:{line_with(REAL / 'awaits.js', '// stores')};"
    assert "No hold shows it" in prose(result)
    assert waits in prose(result)
    assert "if (busy) await busy;" in prose(result)
    assert "lets several waiters in at once" in prose(result)
    assert waits in prose(run(*MCPRACE, "replay", "out", "--out", tmp_path / "again", cwd=tmp_path))


@slow
def test_a_read_that_gets_the_answer_of_another_is_held_at_its_await(tmp_path):
    reads = ["run", "--suite", "mixed", "--fail-fast", "--seed", "1", "--out", "out", "--"]
    result = run(*MCPRACE, *reads, *command("awaits.js shared"), cwd=tmp_path)

    assert "ERROR reply/wrong-caller" in result.stdout
    assert f"waited at awaits.js:{line_with(REAL / 'awaits.js', '// looks up')}" in prose(result)
    assert "more calls" not in result.stdout
    assert run(*MCPRACE, *reads, *command("awaits.js shared"), "locked", cwd=tmp_path).returncode == 0


@slow
def test_a_read_that_saves_the_store_is_not_called_a_cache(tmp_path):
    result = run(*MCPRACE, *RACE, "--", *command("awaits.js stamp"), cwd=tmp_path)

    assert "a read that also saves: it writes back the notes.json" in prose(result)
    assert run(*MCPRACE, *RACE, "--", *command("awaits.js stamp"), "locked", cwd=tmp_path).returncode == 0


@slow
def test_a_lock_that_lets_in_one_waiter_at_a_time_passes(tmp_path):
    assert run(*MCPRACE, *RACE, "--", *command("awaits.js waiters"), "locked", cwd=tmp_path).returncode == 0


@slow
def test_a_race_between_microtasks_has_its_await_too(tmp_path):
    result = run(*MCPRACE, *RACE, "--", *command("awaits.js microtask"), cwd=tmp_path)

    awaited = f"A first awaited at awaits.js:{line_with(REAL / 'awaits.js', '// checks')}"
    assert awaited in prose(result)
    assert awaited in prose(run(*MCPRACE, "replay", "out", "--out", tmp_path / "again", cwd=tmp_path))
    assert run(*MCPRACE, *RACE, "--", *command("awaits.js microtask"), "locked", cwd=tmp_path).returncode == 0


@slow
def test_two_mutexes_that_are_taken_in_opposite_orders_deadlock(tmp_path):
    result = run(*MCPRACE, *RACE, "--timeout", "3s", "--", *command("awaits.js mutexes"), cwd=tmp_path)

    assert [rule.partition("/")[0] for rule in rules(tmp_path / "out")] == ["liveness"], result.stdout
    assert "A waited at awaits.js:" in prose(result)


@pytest.mark.parametrize(
    "server",
    [
        "awaits.js window",
        "awaits.py thread",
        pytest.param("awaits.js mutexes", marks=slow),
        pytest.param("awaits.js redis", marks=slow),
        pytest.param("awaits.py redis", marks=slow),
    ],
)
def test_a_locked_twin_is_clean(tmp_path, server, variables):
    result = run(*MCPRACE, *RACE, *variables, "--", *command(server), "locked", cwd=tmp_path)

    assert (result.returncode, rules(tmp_path / "out")) == (0, []), result.stdout
    assert "No hook saw" not in result.stdout


def test_a_rare_end_of_a_race_is_put_down_to_what_a_hold_shows(tmp_path):
    result = run(*MCPRACE, *RACE, "--", "node", REAL / "rare-end.js", tmp_path / "garbled", cwd=tmp_path)

    assert (tmp_path / "garbled").exists()
    assert rules(tmp_path / "out") == ["state/lost-update"], result.stdout
    assert "suspected" not in result.stdout


@pytest.mark.parametrize(("turns", "found"), [("once", []), ("twice", ["state/duplicate"])])
def test_a_long_critical_section_passes_and_two_in_a_row_do_not(tmp_path, turns, found):
    result = run(*MCPRACE, *RACE, "--", "node", REAL / "sections.js", turns, cwd=tmp_path)

    assert (result.returncode, rules(tmp_path / "out")) == (len(found), found), result.stdout


@pytest.mark.parametrize(("tool", "code"), [("load_pages", 0), ("issue_ticket", 1)])
def test_equal_calls_may_share_a_count_of_cache_hits_but_no_ticket(tmp_path, tool, code):
    result = run(*MCPRACE, *RACE, "--", "node", REAL / "counts.js", tool, cwd=tmp_path)

    assert result.returncode == code, result.stdout
    assert ("state/duplicate" in rules(tmp_path / "out")) == bool(code), result.stdout


def test_an_exit_on_a_cancellation_does_not_hide_a_segmentation_fault(tmp_path):
    options = ["--suite", "cancel", "--suite", "mixed", "--seed", "1", "--out", "out"]
    result = run(*MCPRACE, "run", *options, "--", "node", REAL / "two-exits.js", cwd=tmp_path)

    assert result.stdout.count("ERROR liveness/exit") == 2, result.stdout
    assert "exited with code 139" in result.stdout
    assert "exited with code 1." in result.stdout
