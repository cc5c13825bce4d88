"""Looks into asyncio's loop: which call a task works for, and what woke it. It leans on private parts, and checks them."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import sys
import threading
from _thread import get_ident
from asyncio import BaseEventLoop, Handle, Task
from asyncio.selector_events import BaseSelectorEventLoop
from time import sleep

from . import channel, plan, source
from .schedule import Cause, Event, Schedule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any


class Stranger:
    """A task of no call, with own code in it, that takes a step while a call is under way."""

    def __init__(self, call: plan.Call, task: Task[Any], at: dict[str, Any], awaited: FrameType | None) -> None:
        self.call = call
        self.task = task
        self.at = at
        self.awaited = awaited


class Watch:
    """What is known of one loop during one plan."""

    def __init__(self, loop: Any, active: plan.Plan) -> None:
        self.loop = loop
        self.schedule = Schedule(active)
        # By the id of each handle that waits in the loop.
        self.causes: dict[int, tuple[Handle, Cause | None]] = {}
        self.released: set[int] = set()
        # Of the handle that is running.
        self.cause: Cause | None = None
        self.task: Task[Any] | None = None
        self.stranger: Stranger | None = None
        # How often the loop has run out of work, in all and when each task last ran.
        self.rests = 0
        self.last_ran: dict[Task[Any], int] = {}

    def cause_of_wake_up(self, callback: object) -> Cause | None:
        task = task_of(callback)
        if not self.task:
            return self.cause
        # A task that is older than the call, such as one that reads the client's answers, woke it after a real wait.
        waited = task and self.task not in self.schedule.calls and self.last_ran.get(task, self.rests) < self.rests
        return Cause("task", stream=self.task) if waited else None

    def admits(self, handle: Any) -> bool:
        schedule, task = self.schedule, task_of(handle._callback)
        timer = schedule.timers.pop(id(handle), None)
        _, cause = self.causes.pop(id(handle), (handle, outside_cause(handle)))
        cause = timer.cause if timer else cause
        if id(handle) in self.released:
            self.released.remove(id(handle))
        elif task in schedule.calls and task not in self.last_ran:
            pass  # Its first step, which is a part of its maker's.
        elif task in schedule.calls:
            if not schedule.wakes(task, handle, cause):
                return False
        elif timer and not schedule.passes(timer):
            return False
        elif task:
            self.note_stranger(task)
        self.cause, self.task = cause, task
        if task:
            self.last_ran[task] = self.rests
        return True

    def note_stranger(self, task: Task[Any]) -> None:
        call = plan.current()
        if call and self.schedule.live(call) and (awaits := self.schedule.awaits(task)):
            frames = source.suspended(task.get_coro())
            below = frames[frames.index(awaits[-1]) + 1 :] if awaits[-1] in frames else []
            self.stranger = Stranger(call, task, source.at(awaits[-1]), below[0] if below else None)

    def after_step(self) -> None:
        """Own code that awaits one long call of a library, such as the SDK's loop, has not run while that call goes on."""
        stranger, self.stranger, self.cause, self.task = self.stranger, None, None, None
        if stranger and stranger.awaited not in source.suspended(stranger.task.get_coro()):
            stranger.call.note("ungated", "a task that is older than the call", **stranger.at)

    def between_steps(self) -> None:
        event = self.schedule.take(at_rest=not self.loop._ready)
        if event:
            self.causes[id(event.handle)] = (event.handle, event.cause)
            self.released.add(id(event.handle))
            if event.handle.cancelled():
                self.loop.call_soon(nothing)
            self.loop._ready.append(event.handle)
        elif not self.loop._ready:
            self.rests += 1
            self.schedule.tell()
            if self.schedule.holds_rivals_back():
                # No event may come to end their wait, and a timer of ours would be taken for the call's.
                sleep(0.001)
                self.loop.call_soon(nothing)


class FromThread:
    """A callback that another thread has handed to the loop."""

    def __init__(self, callback: Callable[..., object]) -> None:
        self.callback = callback
        # The jobs of a pool end in any order, and those of a lone thread in theirs.
        pooled = getattr(plan.local, "pooled", False) or type(threading.current_thread()).__module__.startswith("anyio.")
        self.cause = Cause("thread", stream=None if pooled else get_ident())

    def __call__(self, *args: object) -> object:
        return self.callback(*args)


watch: Watch | None = None
# Each loop that has run, with the descriptor of ours that wakes it.
readers: dict[Any, int] = {}
stood_down = False


def nothing() -> None:
    pass


def task_of(callback: object) -> Task[Any] | None:
    owner = getattr(callback, "__self__", None)
    return owner if isinstance(owner, Task) and "cancel" not in getattr(callback, "__name__", "") else None


def outside_cause(handle: Any) -> Cause:
    """For a handle that no code on the loop has asked for. A socket has the same one each time."""
    if isinstance(handle._callback, FromThread):
        return handle._callback.cause
    return Cause("timer") if isinstance(handle, asyncio.TimerHandle) else Cause("reply", stream=id(handle))


def watching(loop: object) -> Watch | None:
    return watch if watch and watch.loop is loop and watch.schedule.plan is plan.active else None


def run(real: Callable[..., None], handle: Any) -> None:
    own = watching(handle._loop)
    if not own:
        return real(handle)
    try:
        return real(handle) if own.admits(handle) else None
    finally:
        own.after_step()


def run_once(real: Callable[..., None], loop: Any) -> None:
    global watch
    plan.local.runs_loop = True
    if isinstance(loop, BaseSelectorEventLoop) and readers.get(loop, -1) != channel.descriptor():
        listen(loop)
    if watch and watch.loop is loop and not watching(loop):
        loop._ready.extend(event.handle for event in watch.schedule.queue)
        watch = None
    if own := watching(loop):
        own.between_steps()
    real(loop)


def listen(loop: Any) -> None:
    for other in [other for other in readers if other.is_closed()]:
        del readers[other]
    if readers.get(loop, -1) >= 0:
        loop.remove_reader(readers[loop])
    readers[loop] = channel.descriptor()
    if readers[loop] >= 0:
        loop.add_reader(readers[loop], plan.poll)


def wake_loop() -> None:
    """Another thread may have read the order."""
    if watch and not watch.loop.is_closed():
        watch.loop.call_soon_threadsafe(nothing)


def create_task(real: Callable[..., Task[Any]], loop: Any, coro: object, **options: Any) -> Task[Any]:
    global watch
    own = watching(loop)
    parent = own.task if own else None
    if not own or parent not in own.schedule.calls:
        plan.poll()
    call = plan.current()
    if not call or stood_down or loop not in readers:
        return real(loop, coro, **options)
    if watch and watch.loop is not loop and watch.schedule.plan is call.plan:
        call.note("ungated", "a second event loop")
        return real(loop, coro, **options)
    if not (own := watching(loop)):
        loop._ready.extend(event.handle for event in (watch.schedule.queue if watch and watch.loop is loop else ()))
        own = watch = Watch(loop, call.plan)
        if at_rest(loop):
            call.note("at_rest")
    if options.get("context") is None:
        context = contextvars.copy_context()
        context.run(plan.context.set, call)
        task = context.run(real, loop, coro, **options)
    else:
        task = real(loop, coro, **options)
    own.schedule.adopt(task, own.schedule.calls.get(parent, call) if parent else call, parent)
    if loop.get_task_factory() or options.get("eager_start"):
        own.last_ran[task] = own.rests  # It may have taken its first step already.
    elif not any(task_of(handle._callback) is task for handle in list(loop._ready)):
        stand_down("a task is not started as expected")
    return task


def at_rest(loop: Any) -> bool:
    """Whether no timer is running, and no other thread is in the server's own code or could be about to enter it."""
    others = (frame for thread, frame in sys._current_frames().items() if thread != get_ident())
    return (
        all(timer.cancelled() for timer in loop._scheduled)
        and not any(isinstance(thread, threading.Timer) for thread in threading.enumerate())
        and not any(source.is_own(frame.f_code.co_filename) for top in others for frame in source.frames(top))
    )


def stand_down(why: str) -> None:
    global stood_down, watch
    stood_down, watch = True, None
    channel.send(standsDown=f"The hook failed its own test on Python {sys.version.split()[0]}: {why}")
    if call := plan.current():
        call.note("ungated", why)


def call_soon(real: Callable[..., Handle], loop: Any, callback: object, *args: Any, **options: Any) -> Handle:
    handle = real(loop, callback, *args, **options)
    if own := watching(loop):
        own.causes[id(handle)] = (handle, own.cause_of_wake_up(callback))
    return handle


def call_soon_threadsafe(real: Callable[..., Handle], loop: Any, callback: Any, *args: Any, **options: Any) -> Handle:
    return real(loop, FromThread(callback) if watching(loop) else callback, *args, **options)


def set_timer(loop: Any, handle: Handle, delay: float, callback: object) -> Handle:
    own = watching(loop)
    call = own.schedule.calls.get(own.task) if own and own.task else None
    if own and call and (source.own_callers() or (own.task and own.schedule.awaits(own.task))):
        own.schedule.timers[id(handle)] = Event(call, handle, Cause("timer", due=own.schedule.clock + delay))
        if source.is_own(getattr(getattr(callback, "__code__", None), "co_filename", "<built in>")):
            call.note("ungated", "a timer's callback")
    return handle


def call_later(real: Callable[..., Handle], loop: Any, delay: float, callback: object, *args: Any, **options: Any) -> Handle:
    return set_timer(loop, real(loop, delay, callback, *args, **options), delay, callback)


def call_at(real: Callable[..., Handle], loop: Any, when: float, callback: object, *args: Any, **options: Any) -> Handle:
    return set_timer(loop, real(loop, when, callback, *args, **options), when - loop.time(), callback)


def start_child(real: Callable[..., object], loop: Any, *args: Any, **options: Any) -> object:
    """Its end is gated, but what it does while another child runs is not."""
    if watching(loop) and (call := plan.current()):
        call.note("ungated", "a child process")
    return real(loop, *args, **options)


def install() -> None:
    """Changes nothing unless all of the methods are there."""
    wrappers: list[tuple[type, str, Callable[..., object]]] = [
        (Handle, "_run", run),
        (BaseEventLoop, "_run_once", run_once),
        (BaseEventLoop, "create_task", create_task),
        (BaseEventLoop, "call_soon", call_soon),
        (BaseEventLoop, "call_soon_threadsafe", call_soon_threadsafe),
        (BaseEventLoop, "call_later", call_later),
        (BaseEventLoop, "call_at", call_at),
        (BaseEventLoop, "subprocess_exec", start_child),
        (BaseEventLoop, "subprocess_shell", start_child),
    ]
    for owner, name, method in [(owner, name, around(getattr(owner, name), wrapper)) for owner, name, wrapper in wrappers]:
        setattr(owner, name, method)
    plan.listeners.append(wake_loop)


def around(real: Callable[..., object], wrapper: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(real)
    def method(*args: Any, **options: Any) -> object:
        return wrapper(real, *args, **options)

    return method
