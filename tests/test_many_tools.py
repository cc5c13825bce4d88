"""A server with more reads than one scenario makes."""

import json

import pytest
from support import MCPRACE, ROOT, run


@pytest.mark.slow
def test_a_race_that_only_the_last_of_twenty_reads_shows_is_found(tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/forty-tools.js")

    findings = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert {tool for finding in findings for tool in finding["tools"] if "create" in tool} == {"create_template"}
    assert "raced 20 of 20 write tools, 40 of 40 conflicting pairs" in " ".join(result.stdout.split())
    assert result.returncode == 1
