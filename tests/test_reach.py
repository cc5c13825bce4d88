"""The search for calls that work, on a server that keeps files."""

import json

from support import MCPRACE, ROOT, run


def test_each_write_gets_the_text_the_keys_or_the_choice_that_it_wants(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/pages.js", stderr=None)

    tools = json.loads(result.stdout)["tools"]
    assert [(tool["status"], tool["writes"]) for tool in tools] == [("done", True)] * 6, result.stdout
