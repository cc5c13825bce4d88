"""The gates of the Node.js hook, with the `node` on the PATH."""

import json
import os
import uuid

import pytest
from hook_driver import HOOKS, SERVERS, Hooked, kinds, line_with, ungated
from support import run

SOURCE = SERVERS / "waits.cjs"
WAITS = "timer timerPromise file fileCallback stream crypto webCrypto zlib child fetch socket"


@pytest.fixture(scope="module")
def server():
    with Hooked("node", SOURCE) as hooked:
        hooked.call("prepare")
        yield hooked


def claim(kind, name="claim"):
    return [name, kind, uuid.uuid4().hex]


@pytest.mark.parametrize("kind", [*WAITS.split(), "immediate", "sharedSocket"])
def test_each_wait_has_a_gate_at_which_a_check_goes_stale(server, kind):
    trace = server.profile(*claim(kind))
    assert ungated(trace) == (["a child process"] if kind == "child" else [])
    point = [entry["point"] for entry in trace if entry["kind"] == "wait" and entry["file"]][-1]
    first = claim(kind)

    assert server.race(point, first, ["claim", "microtask", first[2]]) == [True, True]
    [waits, helps] = [frame for frame in server.held()["awaits"] if frame["function"] in ("claim", "pause")]
    assert (waits["line"], waits["next"]) == (line_with(SOURCE, "// waits"), line_with(SOURCE, "// goes on"))
    assert (helps["line"], helps["next"]) == (line_with(SOURCE, "// helps"), 0)


@pytest.mark.parametrize("kind", ["timer", "file", "sharedSocket"])
def test_a_call_behind_a_lock_is_idle_and_goes_on_after_the_release(server, kind):
    for point in server.points(*claim(kind, "claimLocked")):
        both = claim(kind, "claimLocked")
        assert (server.race(point, both, both, blocked=True), server.passed) == ([True, False], False)


def test_a_call_with_no_outside_event_has_no_point(server):
    assert kinds(server.profile(*claim("microtask"))) == {"began", "tick"}


def test_a_write_to_an_open_stream_is_a_point_only_if_it_is_awaited(server):
    server.call("openJournal")
    server.call("jotAndWait")

    assert not server.points("jot")
    assert server.points("jotAndWait")


def test_a_wait_with_no_gate_is_reported():
    with Hooked("node", SOURCE) as own:
        own.call("prepare")
        assert ungated(own.profile(*claim("worker"))) == ["MessagePort"]


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        (5, 5, "ab"),
        (5, 9, "ab"),
        (9, 5, "ba"),
        ("immediate", 1, "ab"),
        ("sharedSocket", "sharedSocket", "ab"),
        ("file", "file", "ba"),
    ],
)
def test_no_event_overtakes_one_that_node_would_run_first(server, first, second, order):
    point = server.points("append", first, "a")[-1]
    server.call("takeLog")
    server.race(point, ["append", first, "a"], ["append", second, "b"])

    assert "".join(server.call("takeLog")) == order


def test_a_timer_is_held_after_the_reply_and_can_still_be_cleared(server):
    [point] = server.points("appendLater", "a", 5)
    server.call("takeLog")
    server.race(point, ["appendLater", "a", 5], ["appendLater", "b", 5])

    assert server.call("takeLog") == ["b"]


def test_a_plan_that_ends_during_a_hold_lets_the_call_go_on(server):
    assert server.begin(server.points(*claim("sharedSocket"))[-1], claim("sharedSocket"))
    server.order("end")
    server.until(lambda: "A" in server.replies)

    assert server.replies["A"]


def test_a_timer_that_outlasts_the_call_is_reported(server):
    assert "ungated" in kinds(server.profile("appendLater", "a", 600_000))


def test_a_file_handle_is_held_between_its_read_and_its_write(server):
    server.call("save", "0")
    [point] = [point for point in server.points("increment") if point.startswith("write ")]

    assert server.race(point, ["increment"], ["increment"]) == [2, 2]


def test_a_file_is_empty_in_the_midst_of_its_writing(server):
    seen = {}
    for point in server.points("save", "new"):
        server.call("save", "old")
        seen[point.split()[0]] = server.race(point, ["save", "new"], ["load"])[1]
        assert server.call("load") == "new"

    assert seen == {"writeFile": "old", "amid": "", "after": "new"}


def test_a_wrong_argument_is_thrown_as_it_is_without_the_hook(server):
    server.profile("misuse")

    assert server.replies["A"] == "ERR_INVALID_ARG_TYPE"


def test_calls_over_http_are_told_apart_and_a_port_serves_as_the_channel():
    with Hooked("node", SOURCE, tcp=True) as own:
        own.port = own.call("listen")
        [point] = own.points(*claim("timer"))
        both = claim("timer")

        assert own.race(point, both, both) == [True, True]
        assert [entry["call"] for entry in own.trace if entry["kind"] == "wait"] == ["A", "B"]
        assert own.hello["token"] == "secret"


@pytest.mark.parametrize(("folder", "named"), [(".", "src/waits.ts"), ("node_modules/installed", "bundle.cjs")])
def test_a_bundle_is_seen_through_its_source_map_unless_a_package_lacks_the_source(tmp_path, folder, named):
    tmp_path /= folder
    tmp_path.mkdir(parents=True, exist_ok=True)
    lines = SOURCE.read_text().splitlines()
    # Each line of the map points at the next line of the source.
    mapping = {"version": 3, "sources": ["src/waits.ts"], "names": [], "mappings": "AAAA" + ";AACA" * len(lines)}
    (tmp_path / "bundle.map").write_text(json.dumps(mapping))
    (tmp_path / "bundle.cjs").write_text("\n".join([*lines, "//# sourceMappingURL=bundle.map"]))
    with Hooked("node", tmp_path / "bundle.cjs") as own:
        held = own.begin(own.points(*claim("timer"))[0], claim("timer"))

        assert {frame["file"] for frame in held["awaits"]} == {str(tmp_path / named)}


def test_it_is_silent_and_lets_the_process_end():
    with Hooked("node", SOURCE) as own:
        own.begin("", claim("timer"))
        own.process.stdin.close()

        assert (own.process.wait(30), own.process.stderr.read()) == (0, "")


def test_it_stands_down_if_a_gate_does_not_work(tmp_path):
    (tmp_path / "other.cjs").write_text('require("node:async_hooks").createHook = () => ({ enable() {}, disable() {} });')
    with Hooked("node", "--require", tmp_path / "other.cjs", SOURCE) as own:
        own.order("begin", point="", truncated=False, millis=0)
        own.admit("A", claim("timer"))
        own.until(lambda: "A" in own.replies)

        assert own.excuses[0].endswith("these gates do not work: timer, immediate")
        assert (own.replies["A"], own.trace) == (True, [])


@pytest.mark.parametrize("disguise", ["globalThis.Deno = {}", "process.versions.bun = '1'"])
def test_it_stays_out_of_other_runtimes(tmp_path, disguise):
    script = f"""{disguise};
        const fs = require("fs"), write = fs.writeFileSync;
        process.env = new Proxy({{}}, {{ get(_, name) {{ if (/^MCPRACE/.test(name)) throw Error("not permitted"); }} }});
        require(process.argv[1]);
        console.log(write === fs.writeFileSync);"""
    hooked = {**os.environ, "MCPRACE_HOOK": str(tmp_path), "MCPRACE_HOOK_STATE": str(tmp_path)}

    assert run("node", "-e", script, HOOKS / "hook.cjs", env=hooked).stdout == "true\n"
    assert not list(tmp_path.iterdir())


def test_the_process_is_at_rest_until_it_has_a_timer():
    with Hooked("node", SOURCE) as fresh:
        assert "at_rest" in kinds(fresh.profile(*claim("microtask")))
        fresh.call("appendLater", "a", 600_000)
        assert "at_rest" not in kinds(fresh.profile(*claim("microtask")))
