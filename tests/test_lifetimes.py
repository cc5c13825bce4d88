"""The warnings that need a real process: what its first calls start, and what its end loses."""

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
