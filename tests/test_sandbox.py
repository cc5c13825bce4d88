"""What a server can reach with and without --sandbox: a scratch home folder, and sockets that the test has opened."""

import json
import os
import socket
import subprocess
import sys

import pytest
from support import MCPRACE, ROOT, need, program, run


@pytest.fixture
def call(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as port, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(str(tmp_path / "s"))
        unix.listen()
        arguments = json.dumps({"port": port.getsockname()[1], "socket": str(tmp_path / "s")})
        server = [sys.executable, ROOT / "fixtures/real/reaching.py", "{dir}"]
        env = {**os.environ, "HOME": str(tmp_path)}
        words = [*MCPRACE, "call", "--json", "reach", arguments, "--allow-writes"]
        yield lambda *options: run(*words, *options, "--", *server, env=env, cwd=tmp_path, stderr=subprocess.PIPE)


def reached(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["reply"]["content"][0]["text"]


def test_a_sandboxed_server_reaches_its_folder_alone(call, tmp_path):
    need("a user namespace", run(program("bwrap"), "--unshare-all", "--ro-bind", "/", "/", "true").returncode == 0)

    assert reached(call("--sandbox")) == "dir"
    assert not (tmp_path / "new.txt").exists()


def test_without_it_the_tool_is_withheld_since_it_reaches_everything(call):
    withheld = call()

    assert (withheld.returncode, "may not be called" in withheld.stderr) == (2, True), withheld.stderr
    assert reached(call("--allow-tool", "reach")) == "dir home port socket"
