"""The warnings that need a real process: what its first calls start, and what its end loses."""

import pytest
from support import MCPRACE, expand, rules, run


@pytest.mark.parametrize("fixed", [[], ["fixed"]])
@pytest.mark.parametrize(
    ("kind", "suite", "rule"),
    [("unsaved", "crash", "crash/lost-at-shutdown"), ("lazy-child", "handshake", "lifecycle/started-twice")],
)
def test_the_fault_is_a_warning_and_its_twin_gets_none(tmp_path, kind, suite, rule, fixed):
    options = ["--allow-writes", "--suite", suite, "--revision", "2025-11-25", "--seed", "1", "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", *expand("@real/lifetimes.js"), kind, "{dir}", *fixed)

    assert (result.returncode, rules(tmp_path)) == (0, [] if fixed else [rule]), result.stdout
