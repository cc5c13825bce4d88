"""Plays mcprace's part towards a hook, so that the hooks are tested without the jar. HookChannel.java has the protocol."""

import json
import os
import queue
import socket
import subprocess
import tempfile
import threading
import urllib.request
from pathlib import Path

from support import ROOT

HOOKS = ROOT / "suites/runtime/src/main/resources/dev/mcprace/target"
SERVERS = ROOT / "tests/hooked"
DEADLINE_SECONDS = 30


class Hooked:
    """A server of tests/hooked. A request is a line of JSON that names a function and its arguments."""

    def __init__(self, *command, tcp=False):
        self.scratch = tempfile.TemporaryDirectory(dir="/tmp")
        channel = Path(self.scratch.name)
        self.state = channel / "state"
        self.state.mkdir()
        self.listener = socket.socket(socket.AF_INET if tcp else socket.AF_UNIX)
        self.listener.bind(("127.0.0.1", 0) if tcp else str(channel / "socket"))
        self.listener.listen()
        self.listener.settimeout(DEADLINE_SECONDS)
        if tcp:
            (channel / "address").write_text(f"{self.listener.getsockname()[1]} secret")
        env = {"MCPRACE_HOOK": str(channel), "MCPRACE_HOOK_STATE": str(self.state), "PYTHONDONTWRITEBYTECODE": "1"}
        env |= {"NODE_OPTIONS": f"--require {json.dumps(str(HOOKS / 'hook.cjs'))}", "PYTHONPATH": str(HOOKS)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, env=os.environ | env, cwd=self.state, **pipes)
        self.inbox, self.replies, self.trace, self.excuses = queue.Queue(), {}, [], []
        self.turn, self.acknowledged, self.activity, self.hello, self.port = 0, 0, None, None, None
        # The trace is of the latest plan. These are the entries of all plans.
        self.plan, self.entries = 0, []
        self.follow(self.process.stdout)
        self.send("start", "ping")
        self.socket = self.listener.accept()[0]
        self.follow(self.socket.makefile())
        self.until(lambda: self.hello and "start" in self.replies)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.socket.close()
        self.listener.close()
        self.scratch.cleanup()

    def follow(self, lines):
        def read():
            try:
                for line in lines:
                    self.inbox.put(json.loads(line))
            except ConnectionResetError:
                pass  # The server was killed with an order unread.

        threading.Thread(target=read, daemon=True).start()

    def until(self, condition):
        while not condition():
            message = self.inbox.get(timeout=DEADLINE_SECONDS)
            if "id" in message:
                self.replies[message["id"]] = message.get("result")
            elif "hello" in message:
                self.hello = message
            elif "kind" in message:
                self.entries.append(message)
                self.trace += [message] if message.get("plan", self.plan) == self.plan else []
            elif "standsDown" in message:
                self.excuses.append(message["standsDown"])
            elif message["turn"] == self.turn:
                self.acknowledged, self.activity = self.turn, message.get("activity", self.activity)

    def order(self, do, **details):
        self.turn, self.activity = self.turn + 1, None
        self.plan = self.turn if do == "begin" else self.plan
        self.socket.sendall(json.dumps({"do": do, "turn": self.turn, **details}).encode() + b"\n")
        if self.hello.get("acknowledges") and do != "end":
            self.until(lambda: self.acknowledged == self.turn)

    def send(self, label, name, *args):
        self.replies.pop(label, None)
        line = json.dumps({"id": label, "name": name, "args": args})
        if self.port:
            post = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            url = f"http://127.0.0.1:{self.port}"
            threading.Thread(target=lambda: self.inbox.put(json.load(post(url, line.encode()))), daemon=True).start()
        else:
            print(line, file=self.process.stdin, flush=True)

    def call(self, *request):
        self.send("alone", *request)
        self.until(lambda: "alone" in self.replies)
        return self.replies["alone"]

    def admit(self, label, request, horizon=100):
        self.order("admit", call=label, horizon=horizon)
        self.send(label, *request)

    def begin(self, point, first, horizon=100):
        """Gives the entry at which the call is held, or nothing once it has ended."""
        self.order("begin", point=point, truncated=False, millis=DEADLINE_SECONDS * 1000)
        self.trace = []
        self.admit("A", first, horizon)
        self.until(lambda: self.held() or ("A" in self.replies and self.activity in ("idle", "waiting")))
        return self.held()

    def held(self):
        return next((entry for entry in self.trace if entry.get("held")), None)

    def finish(self, *labels):
        self.order("release")
        self.until(lambda: self.replies.keys() >= set(labels) and self.activity in ("idle", "waiting"))
        self.order("end")
        return [self.replies[label] for label in labels]

    def profile(self, *request):
        self.begin("", request)
        self.finish("A")
        return self.trace

    def points(self, *request):
        return [entry["point"] for entry in self.profile(*request) if entry.get("point") and not entry.get("blocking")]

    def race(self, point, first, second, blocked=False, horizon=100):
        """Gives both replies. The second call is waited for until it is answered or, if it is to be blocked, idle."""
        assert self.begin(point, first, horizon), f"{point} was not reached"
        self.admit("B", second, horizon)
        self.until(lambda: self.activity == "idle" if blocked else "B" in self.replies)
        self.passed = "B" in self.replies
        return self.finish("A", "B")


def kinds(trace):
    return {entry["kind"] for entry in trace}


def ungated(trace):
    return [entry["path"] for entry in trace if entry["kind"] == "ungated"]


def line_with(file, text):
    return next(number for number, line in enumerate(file.read_text().splitlines(), 1) if line.endswith(text))
