"""A shop on the official Python SDK and a real PostgreSQL."""

import glob
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import MCPRACE, ROOT, eventually, expand, free_port, need, rules, run

PYTHON = "@python:mcp==2.4.1,psycopg==3.3.11,psycopg-pool==3.3.4"
RACE = ["run", "--allow-writes", "--env", "DATABASE_URL={database}", "--suite", "state", "--fail-fast", "--seed", "1"]
TRANSFERS = ["--tool", "move_credit", "--tool", "list_accounts"]


def shop(*words):
    return ["--", *expand(PYTHON), ROOT / "examples/shop/server.py", *words]


@pytest.fixture(scope="module")
def programs():
    found = glob.glob("/usr/lib/postgresql/*/bin/initdb") or [shutil.which("initdb")]
    need("PostgreSQL", found[0])
    return Path(found[0]).parent


@pytest.fixture
def own_server(programs):
    """Gives the URL of a database on a server that is the user's, and a way to query it."""
    user = "nobody" if os.geteuid() == 0 else None
    port = free_port()
    url = f"postgresql://owner:pass%40word-1@127.0.0.1:{port}/"

    def query(sql, name="postgres"):
        return run(programs / "psql", url + name, "-Atc", sql).stdout.split()

    with tempfile.TemporaryDirectory() as folder:
        if user:
            os.chown(folder, pwd.getpwnam(user).pw_uid, -1)
        Path(folder, "password").write_text("pass@word-1")
        init = [programs / "initdb", "-D", "data", "-U", "owner", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        assert run(*init, cwd=folder, user=user).returncode == 0
        start = [programs / "postgres", "-D", "data", "-p", str(port), "-h", "127.0.0.1", "-k", "", "-F"]
        with subprocess.Popen(start, cwd=folder, user=user, stderr=subprocess.DEVNULL) as server:
            try:
                eventually(lambda: query("CREATE DATABASE shop") == ["CREATE", "DATABASE"])
                yield url + "shop", query
            finally:
                server.send_signal(signal.SIGINT)


@pytest.mark.usefixtures("programs")
def test_a_transfer_with_no_lock_is_lost(tmp_path):
    options = ["--database", "postgres", *TRANSFERS,  "--out", tmp_path]
    result = run(*MCPRACE, *RACE, *options, *shop("none"))

    assert result.returncode == 1, result.stdout
    assert rules(tmp_path)[0].startswith("state/")


@pytest.mark.slow
@pytest.mark.usefixtures("programs")
def test_a_lock_inside_one_process_fails_with_two_replicas(tmp_path):
    options = ["--database", "postgres", "--replicas", "2", *TRANSFERS, "--out", tmp_path]
    result = run(*MCPRACE, *RACE, *options, *shop("process"))

    assert result.returncode == 1, result.stdout
    assert rules(tmp_path)[0].startswith("state/")
    assert "replica 2" in result.stdout
    assert "The table accounts, compared with" in " ".join(result.stdout.split())
    assert "ada" in next(tmp_path.glob("findings/*.files/*/accounts.json")).read_text()


@pytest.mark.slow
def test_after_a_ctrl_c_nothing_is_left_and_the_template_is_as_it_was(own_server, tmp_path):
    url, query = own_server
    query("CREATE TABLE accounts (name text PRIMARY KEY, balance int); INSERT INTO accounts VALUES ('kim', 7)", "shop")
    options = [
        "--database",
        url,
        "--migrate",
        "psql \"$DATABASE_URL\" -c 'UPDATE accounts SET balance = 70'",
        "--out",
        tmp_path,
    ]
    command = [str(word) for word in (*MCPRACE, *RACE, *options, *TRANSFERS, *shop("rows"))]
    copies = "SELECT datname FROM pg_database WHERE datname LIKE 'mcprace%'"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as mcprace:
        eventually(
            lambda: any("ada" in query("SELECT name FROM accounts", name) for name in query(copies + " ORDER BY oid")[1:])
        )
        mcprace.send_signal(signal.SIGINT)
        output = mcprace.communicate(timeout=60)[0]

    assert mcprace.returncode == 130, output
    assert query(copies) == []
    assert query("SELECT name, balance FROM accounts", "shop") == ["kim|7"]
    assert query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", "shop") == ["accounts"]
    assert not [file for file in tmp_path.rglob("*.*") if "word-1" in file.read_text()]


@pytest.mark.usefixtures("programs")
def test_a_failed_migration_is_shown_and_leaves_no_server(tmp_path):
    migrate = f"psql \"{{database}}\" -Atc 'SHOW data_directory' >{tmp_path}/folder; psql \"{{database}}\" -c 'CREATE TABEL'"
    result = run(*MCPRACE, *RACE, "--database", "postgres", "--migrate", migrate, "--out", tmp_path / "out", "--", "true")

    assert result.returncode == 2
    assert 'syntax error at or near "TABEL"' in result.stdout
    assert not Path((tmp_path / "folder").read_text().strip()).parent.exists()


@pytest.mark.usefixtures("programs")
@pytest.mark.parametrize("locking", ["rows", pytest.param("process", marks=pytest.mark.slow)])
def test_the_twins_are_clean_on_one_replica(tmp_path, locking):
    result = run(*MCPRACE, *RACE, "--database", "postgres", *TRANSFERS, "--out", tmp_path, *shop(locking))

    assert result.returncode == 0, result.stdout
