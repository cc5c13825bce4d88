"""Servers on which a write takes a place, so that the same call works only once."""

import json

import pytest
from support import MCPRACE, ROOT, run

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("place", ["day", "seat"])]


def race(out, *server):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--fail-fast"]
    command = ["node", ROOT / "fixtures/real/bookings.js", *server]
    result = run(*MCPRACE, "run", *options, "--seed", 1, "--out", out, "--", *command)
    return result, json.loads((out / "report.json").read_text())["findings"]


@pytest.mark.parametrize(("fault", "tool"), [("twice", "book"), ("guests", "add_guest")])
def test_a_race_for_a_place_or_behind_it_is_found(tmp_path, place, fault, tool):
    result, findings = race(tmp_path, place, fault)

    assert [finding for finding in findings if finding["severity"] == "error" and tool in finding["tools"]]
    assert result.returncode == 1


def test_the_twin_passes_with_every_write_raced(tmp_path, place):
    result, findings = race(tmp_path, place)

    assert findings == []
    assert "raced 3 of 3 write tools" in " ".join(result.stdout.split())
    assert result.returncode == 0
