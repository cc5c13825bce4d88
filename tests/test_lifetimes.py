"""The faults that need a real process: what its first calls start, and what its end loses."""

import pytest
from support import MCPRACE, expand, rules, run


@pytest.mark.parametrize(
    ("server", "suite", "found"),
    [
        ("unsaved {dir}", "crash", ["crash/lost-at-shutdown"]),
        ("unsaved {dir} fixed", "crash", []),
        ("lazy-child {dir}", "handshake", ["lifecycle/started-twice"]),
        ("lazy-child {dir} fixed", "handshake", []),
        ("pool {dir}", "handshake", []),
    ],
)
def test_the_fault_is_a_warning_and_its_twin_gets_none(tmp_path, server, suite, found):
    options = ["--allow-writes", "--suite", suite, "--revision", "2025-11-25", "--seed", "1", "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", *expand("@real/lifetimes.js"), *server.split())

    assert (result.returncode, rules(tmp_path)) == (0, found), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "found"), [([], ["state/lost-update"]), (["fixed"], [])])
def test_a_write_that_only_the_memory_has_is_lost_at_an_orderly_restart(tmp_path, mode, found):
    options = ["--allow-writes", "--suite", "state", "--fail-fast", "--seed", "1", "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", *expand("@real/lifetimes.js"), "behind", "{dir}", *mode)

    assert [rule for rule in rules(tmp_path) if rule != "state/two-processes"] == found, result.stdout
    assert ("is gone after an orderly restart" in " ".join(result.stdout.split())) == bool(found)
    assert result.returncode == len(found)
