"""The recording proxy, between the official clients and a real server."""

import contextlib
import json
import os
import random
import subprocess

import pytest
from support import MCPRACE, expand, free_port, run, serving

CLIENTS = {"typescript": "node @drivers/typescript/client.js", "python": "@python:mcp==2.4.1 @drivers/python/mcp2.py"}
SECRET = "sk-live-0123456789abcdef"


@contextlib.contextmanager
def recorded(transport, file):
    server = ["node", *expand("@real/sdk-v2.js")]
    record = [*MCPRACE, "record", "--out", str(file)]
    if transport == "stdio":
        yield {"command": [*record, "--", *server, "stdio"]}
        return
    port, front = free_port(), free_port()
    with (
        serving(port, *server, "sessions", port),
        serving(front, *record, "--url", f"http://127.0.0.1:{port}/mcp", "--listen", front),
    ):
        yield {"url": f"http://127.0.0.1:{front}/mcp", "transport": "http"}


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("client", CLIENTS)
def test_an_official_client_works_through_it(client, transport, tmp_path):
    file = tmp_path / "session.jsonl"
    words = [part for word in CLIENTS[client].split() for part in expand(word)]
    with (
        recorded(transport, file) as address,
        subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver,
    ):

        def ask(**operation):
            driver.stdin.write(json.dumps({"ref": 1, **operation}).encode() + b"\n")
            driver.stdin.flush()
            return json.loads(driver.stdout.readline())["result"]

        ask(op="connect", revision="2025-11-25", **address)
        reply = ask(op="call", tool="echo", arguments={"text": "grüß 🙂", "ms": 0}, timeoutMs=30_000)
        ask(op="close")
        checked = run(*MCPRACE, "check", file)

    assert reply["content"][0]["text"] == "grüß 🙂"
    assert checked.returncode == 0, checked.stdout
    assert "grüß" in file.read_text()


@pytest.mark.parametrize("out", ["session.jsonl", "/dev/full", "/dev/null/session.jsonl"])
def test_bytes_and_the_exit_code_pass_unchanged_whatever_becomes_of_the_file(out, tmp_path):
    noise = random.Random(1).randbytes(300_000)
    words = [*MCPRACE, "record", "--out", out, "--", "sh", "-c", "cat; exit 7"]
    result = subprocess.run(words, input=noise, capture_output=True, cwd=tmp_path, timeout=60, check=False)

    assert (result.stdout == noise, result.returncode) == (True, 7), result.stderr


def test_secrets_are_withheld(tmp_path):
    frame = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"echoed": SECRET}}) + "\n"
    words = [*MCPRACE, "record", "--out", tmp_path / "session.jsonl", "--", "cat"]
    result = run(*words, stdin=None, input=frame, env={**os.environ, "API_KEY": SECRET})
    stored = (tmp_path / "session.jsonl").read_text()

    assert SECRET in result.stdout
    assert (SECRET in stored, "[withheld" in stored) == (False, True)
