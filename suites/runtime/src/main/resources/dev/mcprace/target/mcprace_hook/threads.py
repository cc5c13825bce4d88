"""Follows the server's own code on worker threads, and holds it where a thread can lose its turn."""

from __future__ import annotations

import functools
import os
import queue
import sys
import threading
from _thread import get_ident
from concurrent.futures import ThreadPoolExecutor
from types import CoroutineType

from . import plan, source
from .plan import local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any

    Tracer = Callable[[FrameType, str, Any], Any]

LONGEST_STEP_SECONDS = 0.1
SHARED_STEPS = "SUBSCR _SLICE _ATTR _GLOBAL _DEREF _NAME CONTAINS FOR_ITER _EXTEND _UPDATE _MERGE".split()


def on_worker() -> bool:
    """No other call can run while the main thread or an event loop waits."""
    return get_ident() != source.MAIN_THREAD and not getattr(local, "runs_loop", False)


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


@functools.lru_cache(maxsize=None)  # noqa: UP033
def only_passes_on(code: CodeType) -> bool:
    """Whether all that it does is return the result of one call."""
    import dis

    steps = [step.opname for step in dis.get_instructions(code)]
    calls = [index for index, step in enumerate(steps) if step.startswith("CALL")]
    return calls == [len(steps) - 2] and not any(step.startswith(("STORE", "DELETE")) for step in steps)


class Turn:
    """Follows one frame of the server's own code, from one place where its thread can lose the turn to the next."""

    def __init__(self, call: plan.Call, frame: FrameType) -> None:
        self.call = call
        self.depth = sum(source.is_own(outer.f_code.co_filename) for outer in source.frames(frame))
        self.entry = source.at(frame)
        self.first = 0
        self.start = -1
        self.unbroken_return = -1

    def __call__(self, frame: FrameType, event: str, value: object) -> Tracer:
        # A function that only makes a coroutine has left its work to the loop.
        if event == "return" and not isinstance(value, CoroutineType):
            self.call.note("thread", **self.entry)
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
        self.call.note("thread", **self.entry)
        file = frame.f_code.co_filename
        point = f"{how} {os.path.basename(file)}:{frame.f_lineno}"
        if self.call.count(point) == 1:
            held = self.call.is_held_at(point)
            self.call.report(kind="ran", **source.place(file, self.first))
            self.call.report(kind="switch", point=point, rank=rank, held=held, **source.at(frame))
            if held:
                self.call.plan.hold_thread()


def trace(frame: FrameType, _event: str, _argument: object) -> Tracer | None:
    caller, file = frame.f_back, frame.f_code.co_filename
    if getattr(local, "inside", False):
        return None
    if local.call.plan is not plan.active or not on_worker():
        sys.settrace(None)
        return None
    if caller and isinstance(caller.f_trace, Turn) and not file.startswith(source.HERE):
        caller.f_trace.switch(caller, "call", 2 * caller.f_trace.depth + 1)
    call = plan.current() if source.is_own(file) else None
    if not call or not call.is_first():
        return None
    if not only_passes_on(frame.f_code):
        call.note("thread", **source.at(frame))
    return Turn(call, frame)


def take_up_work(call: plan.Call | None = None) -> None:
    """Tracing slows a thread down, so it lasts only for work that is begun under a plan."""
    if on_worker() and sys.gettrace() in (None, trace, first_call):
        sys.settrace(None)
        active = plan.poll()
        local.call = call or (active.calls[-1] if active and active.calls else None)
        sys.settrace(trace if local.call and not local.call.plan.compares else None)
        watch_comparisons()


def watch_comparisons() -> None:
    """On the thread that has heard of such a plan, or takes up work under it. The tracer ends itself."""
    if plan.active and plan.active.compares and plan.active.calls and sys.gettrace() is None:
        from . import comparisons

        sys.settrace(comparisons.trace)


def first_call(frame: FrameType, event: str, argument: object) -> Tracer | None:
    take_up_work()
    followed = sys.gettrace() is trace
    return trace(frame, event, argument) if followed else None


def gate_start(call: plan.Call | None, submitter: FrameType) -> Callable[[], None]:
    """A job that a coroutine hands to a thread may start late. Gives what that thread does first."""
    callers = source.own_callers() if call and submitter.f_code.co_name == "run_in_executor" else []
    if not call or not callers or "self" not in submitter.f_locals:
        return lambda: None
    at = source.at(callers[0])
    point = call.point("job", at)
    held = call.is_held_at(point)
    awaits = [source.awaiting(frame) for frame in reversed(callers)] if held else []

    # From 3.13 on, a job that ends before it is awaited is no wait, so the call's steps would be left to chance.
    awaited = threading.Event()
    submitter.f_locals["self"].call_soon(awaited.set)

    def start() -> None:
        awaited.wait(LONGEST_STEP_SECONDS)
        call.report(kind="wait", path="thread", point=point, rank=2, held=held, awaits=awaits, **at)
        if held:
            call.plan.hold_thread(with_locks=False)

    return start


def set_tracers_in_turn() -> None:
    """CPython 3.11 raises in a thread that sets its tracer while another does, and an audit hook lets the two overlap."""
    settrace, turn = sys.settrace, threading.RLock()

    def in_turn(tracer: Tracer | None, /) -> None:
        with turn:
            settrace(tracer)

    sys.settrace = in_turn  # type: ignore[assignment]
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=turn.acquire, after_in_parent=turn.release, after_in_child=turn.release)


def install() -> None:
    get, submit = queue.Queue.get, ThreadPoolExecutor.submit

    @functools.wraps(get)
    def hooked_get(*args: Any, **options: Any) -> Any:
        item = get(*args, **options)
        take_up_work()
        return item

    def hooked_submit(pool: ThreadPoolExecutor, work: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
        call = plan.current() if plan.poll() else None
        start = gate_start(call, sys._getframe(1))
        # A job may be a library's own function, whose accesses then belong to the line that handed it over.
        submitters = [source.within(frame) for frame in source.own_callers()] if call else []

        def run() -> Any:
            local.pooled = getattr(pool, "_max_workers", 1) > 1
            local.submitters = submitters
            start()
            take_up_work(call)
            return work(*args, **options)

        return submit(pool, run)

    queue.Queue.get = hooked_get  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = hooked_submit  # type: ignore[method-assign, assignment]
    set_tracers_in_turn()
    threading.settrace(first_call)
    plan.listeners.append(watch_comparisons)
