"""Loaded into a Python server by PYTHONPATH. While mcprace has left a plan in the channel, it notes each access to the
state folder and each place where a thread can lose its turn, and delays the one that the plan names.
See docs/reference/hooks.md.
"""

from __future__ import annotations

import functools
import os
import queue
import sys
import threading

# By name, since gevent replaces them later, and its sleep would let in a call that could not run.
from _thread import get_ident
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

    Tracer = Callable[[FrameType, str, Any], Any]

HERE = os.path.dirname(os.path.abspath(__file__))
CHANNEL = os.environ.get("MCPRACE_HOOK", HERE)
PLAN = os.path.join(CHANNEL, "plan")
STATE = os.environ.get("MCPRACE_HOOK_STATE", "")
STANDARD = os.path.dirname(os.__file__) + os.sep
MAIN_THREAD = get_ident()
MOST_ENTRIES = 2000
WRITTEN_ARGUMENT = {"open": 0, "os.rename": 1, "os.remove": 0, "os.truncate": 0, "os.listdir": 0, "os.scandir": 0}
SHARED_STEPS = "SUBSCR _SLICE _ATTR _GLOBAL _DEREF _NAME CONTAINS FOR_ITER _EXTEND _UPDATE _MERGE".split()

local = threading.local()
lock = threading.Lock()
counts: dict[str, int] = {}


def read_plan() -> dict[str, Any] | None:
    try:
        with open(PLAN, "rb") as file:
            import json

            plan: dict[str, Any] = json.load(file)
            return plan
    except (OSError, ValueError):
        return None


def report(name: str, line: str) -> None:
    try:
        with open(os.path.join(CHANNEL, name), "ab") as file:
            file.write(line.encode() + b"\n")
    except OSError:
        pass


def count(plan: dict[str, Any], what: str) -> int:
    with lock:
        if counts.get("plan") != plan["id"]:
            counts.clear()
            counts["plan"] = plan["id"]
        counts[what] = counts.get(what, 0) + 1
        return counts[what]


def note(plan: dict[str, Any], **entry: object) -> None:
    import json

    if count(plan, "entries") <= MOST_ENTRIES or entry.get("held"):
        report("trace", json.dumps(entry))


def wait(plan: dict[str, Any]) -> None:
    end = monotonic() + plan["millis"] / 1000
    while monotonic() < end and (read_plan() or {}).get("point") == plan["point"]:
        sleep(0.001)


def frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def package(file: str) -> str:
    """The folder or the module under site-packages that holds the file; empty if none does."""
    head, found, tail = file.rpartition("-packages" + os.sep)
    return head + found + tail.split(os.sep)[0] if found else ""


@functools.lru_cache(maxsize=None)  # noqa: UP033 (it has to load in Python 3.8)
def launched() -> str:
    """The installed package that was launched, if one was. Below a script of the user's, every package is a library."""
    stack = frames(sys._current_frames().get(MAIN_THREAD))
    files = [frame.f_code.co_filename for frame in stack][::-1]
    outermost = next((file for file in files if package(file) or not is_builtin(file)), "")
    return package(outermost)


def is_builtin(file: str) -> bool:
    """Of Python, of this hook, or the script that an installer made to start a package."""
    script = os.path.basename(os.path.dirname(file)) in ("bin", "Scripts") and not file.endswith(".py")
    return script or file.startswith(("<", STANDARD, HERE))


@functools.lru_cache(maxsize=None)  # noqa: UP033
def is_own(file: str) -> bool:
    return package(file) == launched() if package(file) else not is_builtin(file)


def place(file: str, line: int | None) -> dict[str, Any]:
    return {"file": os.path.abspath(file), "line": line or 0}


def on_main_thread() -> bool:
    return get_ident() == MAIN_THREAD


def accessed(event: str, args: tuple[Any, ...]) -> None:
    name = args[WRITTEN_ARGUMENT[event]]
    file = "" if name is None or isinstance(name, int) else os.path.abspath(os.fsdecode(name))
    plan = read_plan() if (file + os.sep).startswith(STATE + os.sep) else None
    if not plan:
        return
    flags = args[2] if event == "open" else 0
    writes = bool(flags & (os.O_WRONLY | os.O_RDWR)) if event == "open" else event not in ("os.listdir", "os.scandir")
    stack = [(frame.f_code.co_filename, frame.f_lineno) for frame in frames(sys._getframe())]
    callers = [caller for caller in stack if is_own(caller[0])] or [caller for caller in stack if package(caller[0])]
    source: dict[str, Any] = place(*callers[0]) if callers else {"file": "", "line": 0}
    where = f"{event} {os.path.basename(source['file'])}:{source['line']}"
    point = f"{where} {count(plan, where)}" if writes else ""
    held = writes and point == plan["point"]
    truncates = bool(flags & os.O_TRUNC) and not flags & os.O_EXCL
    if held and truncates and plan["truncated"]:
        # The first half of what the call would do, which cannot be seen from here otherwise.
        os.close(os.open(file, flags, 0o600))
    kind, path = "write" if writes else "read", os.path.relpath(file, STATE)
    note(plan, kind=kind, path=path, point=point, truncates=truncates, held=held, blocking=on_main_thread(), **source)
    if held:
        wait(plan)


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event in WRITTEN_ARGUMENT and not getattr(local, "inside", False):
        local.inside = True
        try:
            accessed(event, args)
        except (OSError, TypeError, ValueError):
            pass
        finally:
            local.inside = False


def switches_anywhere() -> bool:
    """Since 3.10, CPython with a GIL gives the turn to another thread only at a call or in a loop."""
    return sys.version_info < (3, 10) or not getattr(sys, "_is_gil_enabled", lambda: True)()


@functools.lru_cache(maxsize=None)  # noqa: UP033
def last_call(code: CodeType, start: int) -> int | None:
    """The offset of the call that the line from this offset on is sure to make after its last use of shared data.

    CPython gives the turn away at the call itself. A hold at the end of the line is the same only if nothing that another
    thread could see or change lies between the two.
    """
    import dis

    starts, call = dict(dis.findlinestarts(code)), None
    for step in dis.get_instructions(code):
        if step.offset > start and step.offset in starts:
            break
        if step.offset < start:
            continue
        if step.opname.startswith(("CALL", "BEFORE_WITH", "SETUP_WITH")) and "INTRINSIC" not in step.opname:
            call = step.offset
        elif "JUMP" in step.opname or step.opname.startswith("RETURN"):
            if call is None:
                return None
        elif any(part in step.opname for part in SHARED_STEPS) or step.argrepr == "[]":
            call = None
    return call


class Turn:
    """Follows one frame of the server's own code, from one place where its thread can lose the turn to the next."""

    def __init__(self, plan: dict[str, Any], frame: FrameType) -> None:
        self.plan = plan
        self.depth = sum(is_own(outer.f_code.co_filename) for outer in frames(frame))
        self.first = 0
        self.start = -1
        self.unbroken_return = -1

    def __call__(self, frame: FrameType, event: str, _: object) -> Tracer:
        if event == "line":
            looped = frame.f_lasti <= self.start
            if self.start >= 0 and (looped or self.ends_in_switch(frame)):
                self.switch(frame, "line", 2 * self.depth)
                self.first = 0
            self.first, self.start, self.unbroken_return = self.first or frame.f_lineno, frame.f_lasti, -1
        elif event == "return" and sys.version_info >= (3, 11) and frame.f_back and not self.ends_in_switch(frame):
            # From 3.11 on, the return from one Python function to another is no place to switch.
            if isinstance(frame.f_back.f_trace, Turn):
                frame.f_back.f_trace.unbroken_return = frame.f_back.f_lasti
        return self

    def ends_in_switch(self, frame: FrameType) -> bool:
        if switches_anywhere():
            return True
        call = last_call(frame.f_code, self.start)
        return call is not None and self.unbroken_return < call

    def switch(self, frame: FrameType, how: str, rank: int) -> None:
        file = frame.f_code.co_filename
        point = f"{how} {os.path.basename(file)}:{frame.f_lineno}"
        if count(self.plan, point) == 1:
            held = point == self.plan["point"]
            note(self.plan, kind="ran", **place(file, self.first))
            note(self.plan, kind="switch", point=point, rank=rank, held=held, **place(file, frame.f_lineno))
            if held:
                wait(self.plan)


def trace(frame: FrameType, _event: str, _argument: object) -> Tracer | None:
    caller = frame.f_back
    if getattr(local, "inside", False):
        return None
    if monotonic() > local.checked + 0.05:
        local.checked = monotonic()
        if not os.path.exists(PLAN):
            sys.settrace(None)
            return None
    if caller and isinstance(caller.f_trace, Turn) and not frame.f_code.co_filename.startswith(HERE):
        caller.f_trace.switch(caller, "call", 2 * caller.f_trace.depth + 1)
    return Turn(local.plan, frame) if is_own(frame.f_code.co_filename) else None


def take_up_work() -> None:
    """Tracing slows a thread down, so it lasts only for work that is begun under a plan."""
    if not on_main_thread() and sys.gettrace() in (None, trace, first_call):
        sys.settrace(None)
        local.plan, local.checked = read_plan(), monotonic()
        sys.settrace(trace if local.plan else None)


def first_call(frame: FrameType, event: str, argument: object) -> Tracer | None:
    take_up_work()
    return trace(frame, event, argument) if local.plan else None


def hook_threads() -> None:
    get, submit = queue.Queue.get, ThreadPoolExecutor.submit

    @functools.wraps(get)
    def hooked_get(*args: Any, **options: Any) -> Any:
        item = get(*args, **options)
        take_up_work()
        return item

    def hooked_submit(pool: ThreadPoolExecutor, work: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
        def run() -> Any:
            take_up_work()
            return work(*args, **options)

        return submit(pool, run)

    queue.Queue.get = hooked_get  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = hooked_submit  # type: ignore[method-assign, assignment]
    threading.settrace(first_call)


def load_the_users_own() -> None:
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as missing:
        if missing.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


def greet() -> None:
    report("processes", f'{{"pid": {os.getpid()}, "runtime": "python"}}')


greet()
if "MCPRACE_GUARD" in os.environ:
    __import__("mcprace_guard")
if STATE:
    sys.addaudithook(audit)
hook_threads()
if os.path.exists(os.path.join(HERE, "reset")):
    __import__("mcprace_fork").install(is_own, greet)
load_the_users_own()
