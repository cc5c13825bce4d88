"""What the hooks do in each runtime, without a campaign around them."""

import json
import os
import sys

import pytest
from support import ROOT, run

HOOKS = ROOT / "suites/core/src/main/resources/dev/mcprace/target"
COUNTER = """
import threading
counts = {"1": 0}
def lookup(key):
    return counts[key]
def add(key):
    n = %s
    counts["1"] = n + 1
thread = threading.Thread(target=add, args=("1",))
thread.start()
thread.join()
"""


@pytest.mark.parametrize(
    ("read", "switches"),
    [
        ("counts[str(key)]", False),
        ("counts[key] if key else int()", False),
        ("lookup(key)", sys.version_info < (3, 11)),
        ("int(counts[key])", True),
        ("counts.get(key) or 0", True),
    ],
)
def test_a_python_thread_is_held_between_a_read_and_a_write_only_if_it_could_lose_its_turn_there(tmp_path, read, switches):
    (tmp_path / "counter.py").write_text(COUNTER % read)
    (tmp_path / "plan").write_text(json.dumps({"id": 1, "point": "", "truncated": False, "millis": 0}))
    hooked = {**os.environ, "PYTHONPATH": str(HOOKS), "MCPRACE_HOOK": str(tmp_path)}
    result = run(sys.executable, "-B", tmp_path / "counter.py", env=hooked)

    assert (result.returncode, result.stdout) == (0, "")
    trace = (tmp_path / "trace").read_text() if (tmp_path / "trace").exists() else ""
    assert ("line counter.py:8" in trace) == (switches or sys.version_info < (3, 10))


@pytest.mark.parametrize("disguise", ["globalThis.Deno = {}", "process.versions.bun = '1'"])
def test_the_node_hook_stays_out_of_other_runtimes(tmp_path, disguise):
    script = f"""{disguise};
        const fs = require("fs"), write = fs.writeFileSync;
        process.env = new Proxy({{}}, {{ get(_, name) {{ if (/^MCPRACE/.test(name)) throw Error("not permitted"); }} }});
        require(process.argv[1]);
        console.log(write === fs.writeFileSync);"""
    hooked = {**os.environ, "MCPRACE_HOOK": str(tmp_path), "MCPRACE_HOOK_STATE": str(tmp_path)}

    assert run("node", "-e", script, HOOKS / "hook.cjs", env=hooked).stdout == "true\n"
    assert not list(tmp_path.iterdir())
