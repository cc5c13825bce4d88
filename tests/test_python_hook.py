"""The gates of the Python hook, with the `python3` on the PATH."""

import socketserver
import subprocess
import threading
import uuid

import pytest
from hook_driver import HOOKS, SERVERS, Hooked, kinds, line_with, ungated

SOURCE = SERVERS / "waits.py"
COUNTER = """
import json, sys, threading
counts = {"1": 0}
def lookup(key):
    return counts[key]
def add(key):
    n = %s
    counts["1"] = n + 1
for line in sys.stdin:
    thread = threading.Thread(target=add, args=("1",))
    thread.start()
    thread.join()
    plain = sys.version_info >= (3, 10) and getattr(sys, "_is_gil_enabled", lambda: True)()
    print(json.dumps({"id": json.loads(line)["id"], "result": [plain, sys.version_info >= (3, 11)]}), flush=True)
"""
TWO_STARTS = """
import json, sys, threading
setting, worked = threading.Event(), threading.Event()
def audit(event, _):
    if event == "sys.settrace" and threading.current_thread().name == "first" and not setting.is_set():
        setting.set()
        worked.wait(0.3)  # It can end early only if the second thread does not wait its turn.
sys.addaudithook(audit)
for line in sys.stdin:
    threading.Thread(name="first").start()
    setting.wait()
    second = threading.Thread(target=worked.set)
    second.start()
    second.join()
    print(json.dumps({"id": json.loads(line)["id"], "result": worked.is_set()}), flush=True)
"""
SDK = """
import asyncio, json, sys
async def serve(answer):
    reader, tasks = asyncio.StreamReader(), []
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    async for line in reader:
        tasks.append(asyncio.create_task(answer(json.loads(line))))
        await asyncio.sleep(0)
"""
ON_THE_SDK = """
import asyncio, json, os, sys
sys.path.append(os.path.dirname(__file__) + "/site-packages")
import sdk
async def main():
    jobs = asyncio.Queue()
    async def work():
        while True:
            await jobs.get()
    async def answer(request):
        if request["name"] == "queued":
            jobs.put_nowait(1)
        await asyncio.sleep(0.005)
        print(json.dumps({"id": request["id"]}), flush=True)
    worker = asyncio.create_task(work())
    await sdk.serve(answer)
asyncio.run(main())
"""


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        while data := self.request.recv(100):
            self.request.sendall(data)


@pytest.fixture(scope="module")
def server():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Echo) as echo:
        threading.Thread(target=echo.serve_forever, args=[0.01], daemon=True).start()
        with Hooked("python3", SOURCE) as hooked:
            hooked.call("prepare", echo.server_address[1])
            yield hooked
        echo.shutdown()


def claim(kind, name="claim"):
    return [name, kind, uuid.uuid4().hex]


@pytest.mark.parametrize("kind", ["timer", "thread", "gather", "timeout", "socket", "shared_socket", "child"])
def test_each_wait_has_a_gate_at_which_a_check_goes_stale(server, kind):
    trace = server.profile(*claim(kind))
    assert ungated(trace) == (["a child process"] if kind == "child" else [])
    point = next(entry["point"] for entry in trace if entry["kind"] == "wait" and entry["point"].startswith("await"))
    first = claim(kind)

    assert server.race(point, first, ["claim", None, first[2]]) == [True, True]
    waits, helps = server.held()["awaits"][:2]
    assert (waits["line"], waits["next"]) == (line_with(SOURCE, "# waits"), line_with(SOURCE, "# goes on"))
    assert (helps["line"], helps["next"]) == (line_with(SOURCE, "# helps"), 0)


@pytest.mark.parametrize("kind", ["timer", "thread", "shared_socket"])
def test_a_call_behind_a_lock_is_idle_and_goes_on_after_the_release(server, kind):
    for point in server.points(*claim(kind, "claim_locked")):
        both = claim(kind, "claim_locked")
        assert (server.race(point, both, both, blocked=True), server.passed) == ([True, False], False)


def test_the_released_call_has_its_replies_before_its_rival_goes_on(server):
    point = server.points(*claim("socket", "claim_after_lock"))[0]
    both = claim("socket", "claim_after_lock")

    assert server.race(point, both, both, blocked=True, horizon=20_000) == [True, False]


def test_calls_that_block_each_other_take_turns(server):
    point = server.points("claim_through_pool", uuid.uuid4().hex)[0]
    both = ["claim_through_pool", uuid.uuid4().hex]
    server.call("take_log")

    assert server.race(point, both, both, blocked=True, horizon=20_000) == [1, 2]
    assert server.call("take_log") == [True, True]


def test_a_released_call_that_waits_for_its_rival_lets_it_go_on(server):
    point = server.points("signal_after_lock", True)[0]

    assert server.race(point, ["signal_after_lock", False], ["signal_after_lock", True], blocked=True) == [True, None]


def test_a_bare_sleep_is_no_point(server):
    assert kinds(server.profile(*claim("tick"))) - {"at_rest"} == {"began", "tick"}
    assert kinds(server.profile(*claim(None))) - {"at_rest"} == {"began"}


def test_own_code_on_a_thread_is_reported(server):
    assert "thread" in kinds(server.profile("on_thread"))


def test_a_line_that_only_makes_a_coroutine_is_no_work_on_a_thread(server):
    assert "thread" not in kinds(server.profile("handed_back"))


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        (5, 5, "ab"),
        (5, 9, "ab"),
        (9, 5, "ba"),
        ("shared_socket", "shared_socket", "ab"),
        ("lone_thread", "lone_thread", "ab"),
        ("thread", "thread", "ba"),
    ],
)
def test_no_wake_up_overtakes_one_that_asyncio_would_run_first(server, first, second, order):
    point = server.points("append", first, "a")[-1]
    server.call("take_log")
    server.race(point, ["append", first, "a"], ["append", second, "b"])

    assert "".join(server.call("take_log")) == order


def test_a_task_is_held_after_the_reply(server):
    [point] = server.points("append_later", "a", 5)
    server.call("take_log")

    assert server.race(point, ["append_later", "a", 5], ["take_log"]) == [None, []]
    assert server.call("take_log") == ["a"]


def test_a_plan_that_ends_during_a_hold_lets_the_call_go_on(server):
    assert server.begin(server.points(*claim("timer"))[-1], claim("timer"))
    server.order("end")
    server.until(lambda: "A" in server.replies)

    assert server.replies["A"]


def test_a_task_that_outlasts_the_call_is_reported(server):
    assert "ungated" in kinds(server.profile("append_later", "a", 600_000))


def test_it_is_silent_and_lets_the_process_end_and_a_port_serves_as_the_channel():
    with Hooked("python3", "-W", "error", SOURCE, tcp=True) as own:
        own.begin("", claim("timer"))
        own.process.stdin.close()

        assert (own.process.wait(30), own.process.stderr.read(), own.hello["token"]) == (0, "", "secret")


def test_it_stands_down_on_uvloop(tmp_path):
    (tmp_path / "uvloop.py").write_text("import asyncio\nclass Loop(asyncio.SelectorEventLoop): pass")
    start = f"import runpy, uvloop; uvloop.Loop().run_until_complete(runpy.run_path({str(SOURCE)!r})['main']())"
    (tmp_path / "start.py").write_text(start)
    with Hooked("python3", tmp_path / "start.py") as own:
        own.until(lambda: own.excuses)

        assert "uvloop" in own.excuses[0]


@pytest.mark.parametrize(
    ("read", "switches"),
    [
        ("counts[str(key)]", False),
        ("counts[key] if key else int()", False),
        ("lookup(key)", "before 3.11"),
        ("int(counts[key])", True),
        ("counts.get(key) or 0", True),
    ],
)
def test_a_thread_is_held_between_a_read_and_a_write_only_if_it_could_lose_its_turn_there(tmp_path, read, switches):
    (tmp_path / "counter.py").write_text(COUNTER % read)
    with Hooked("python3", tmp_path / "counter.py") as own:
        own.order("begin", point="", truncated=False, millis=0)
        own.admit("A", ["add"])
        own.until(lambda: "A" in own.replies)
        # The next call is traced after all entries of the first.
        own.order("begin", point="", truncated=False, millis=0)
        own.admit("B", ["add"])
        own.until(lambda: own.trace and own.trace[-1]["call"] == "B")
        plain, recent = own.replies["A"]

        expected = not plain or (not recent if switches == "before 3.11" else switches)
        assert any(entry.get("point") == "line counter.py:8" for entry in own.entries) == expected


def test_the_process_is_at_rest_until_it_has_a_timer():
    with Hooked("python3", SOURCE) as fresh:
        assert "at_rest" in kinds(fresh.profile(*claim(None)))
        fresh.call("append_later", "a", 600_000)
        assert "at_rest" not in kinds(fresh.profile(*claim(None)))


def test_an_installed_package_is_own_code_though_a_library_starts_it(tmp_path):
    for name, text in {
        "bin/serve": "import sys\nfrom served.cli import main\nmain()",
        "site-packages/commands.py": "class Command:\n def __init__(self, f): self.f = f\n def __call__(self): self.f()",
        "site-packages/served/__init__.py": "",
        "site-packages/served/cli.py": "import commands\nfrom mcprace_hook.source import is_own\n"
        "main = commands.Command(lambda: print(is_own(__file__), is_own(commands.__file__)))",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    path = f"import runpy, sys; sys.path += {[str(tmp_path / 'site-packages'), str(HOOKS)]}; runpy.run_path(sys.argv[1])"
    printed = subprocess.check_output(["python3", "-B", "-c", path, tmp_path / "bin/serve"], text=True)

    assert printed.split() == ["True", "False"]


@pytest.mark.parametrize(("tool", "doubts"), [("plain", []), ("queued", ["a task that is older than the call"])])
def test_an_older_task_counts_only_if_own_code_runs_in_it(tmp_path, tool, doubts):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/sdk.py").write_text(SDK)
    (tmp_path / "server.py").write_text(ON_THE_SDK)
    with Hooked("python3", tmp_path / "server.py") as own:
        assert ungated(own.profile(tool)) == doubts


def test_a_thread_may_start_while_another_is_given_its_tracer(tmp_path):
    (tmp_path / "starts.py").write_text(TWO_STARTS)
    with Hooked("python3", tmp_path / "starts.py") as own:
        assert own.replies["start"] is True
