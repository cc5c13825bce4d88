"""Servers with more reads than one scenario makes, or more pairs than are raced one by one."""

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


def race_rivals(out, *mode):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--fail-fast", "--seed", 1, "--out", out]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/many-rivals.js", *mode)
    return result, json.loads((out / "report.json").read_text())


def test_the_one_rival_that_a_tool_undoes_is_found_among_ten(tmp_path):
    result, report = race_rivals(tmp_path)

    assert [finding["tools"] for finding in report["findings"]] == [["add_note", "set_phone"]], result.stdout


@pytest.mark.slow
def test_its_twin_settles_every_pair_with_fewer_holds_than_it_has_ways(tmp_path):
    result, report = race_rivals(tmp_path, "fixed")

    assert result.returncode == 0, result.stdout
    assert report["coverage"]["pairsJudged"] == report["coverage"]["pairsDue"] == 77
    assert report["coverage"]["schedules"] < 22
