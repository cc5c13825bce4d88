"""A shop on the official TypeScript SDK, with a real Redis and a real MariaDB."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from hook_driver import line_with
from support import MCPRACE, eventually, expand, need, rules, run

STORES = ["redis", pytest.param("mysql", marks=pytest.mark.slow)]


def shop(store, out, *options, fixes=()):
    need(store, shutil.which({"redis": "redis-server", "mysql": "mariadb-install-db"}[store]))
    given = ["--allow-writes", "--database", store, "--env", "DATABASE_URL={database}", "--suite", "state", "--seed", "1"]
    return [*MCPRACE, "run", *given, "--out", out, *options, "--", "node", *expand("@examples/stock/server.js"), *fixes]


def line(comment):
    return f"server.js:{line_with(Path(*expand('@examples/stock/server.js')), comment)}"


@pytest.mark.parametrize("store", STORES)
def test_an_oversold_stock_is_found_with_its_line(store, tmp_path):
    result = run(*shop(store, tmp_path, "--fail-fast", "--tool", "reserve", "--tool", "list_stock"))

    assert result.returncode == 1, result.stdout
    assert line("// checks the stock") in result.stdout
    assert "Likely a check before an await" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("store", STORES)
def test_two_faults_are_two_findings_and_the_twin_passes(store, tmp_path):
    result = run(*shop(store, tmp_path))

    assert len(rules(tmp_path)) == 2, result.stdout
    assert all(line(comment) in result.stdout for comment in ("// checks the stock", "// checks the quota"))
    assert run(*shop(store, tmp_path, fixes=["stock", "quota"])).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code", "said"), [("stock", 1, "invariant/broken"), ("stok", 3, "It has: keyspace")])
def test_an_invariant_is_over_the_rows_of_a_keyspace(tmp_path, name, code, said):
    settings = tmp_path / "mcprace.yaml"
    settings.write_text(json.dumps({"invariants": {"left": {"rows": name, "holds": "all(.value >= 0)"}}}))
    only = ["--tool", "reserve", "--tool", "list_stock", "--severity", "state/*=off", "--fail-fast", "--settings", settings]
    result = run(*shop("redis", tmp_path / "out", *only))

    assert (result.returncode, said in " ".join(result.stdout.split())) == (code, True), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("store", STORES)
def test_no_server_of_ours_outlives_a_signal(store, ending, tmp_path):
    def servers(pid):
        return run("pgrep", "-P", pid, "redis-server|mariadbd").stdout.split()

    command = [str(word) for word in shop(store, tmp_path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as mcprace:
        eventually(lambda: servers(mcprace.pid) and run("pgrep", "-P", mcprace.pid, "node").stdout)
        started = servers(mcprace.pid)
        mcprace.send_signal(ending)

    def runs(pid):
        return os.path.exists(f"/proc/{pid}/exe")

    eventually(lambda: not any(map(runs, started)))
