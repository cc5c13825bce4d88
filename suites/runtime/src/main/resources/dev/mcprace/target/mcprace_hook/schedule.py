"""Decides which task of an event loop wakes up next.

Wake-ups pass as they come until the first call reaches the plan's point. That call is then parked: its wake-ups queue up
while the others run. From the release on they take turns: one runs until it is done or blocked, and the rest are parked. A
point is only a wake-up that an outside event caused, since that could have come later; a bare sleep(0) could not.
"""

from __future__ import annotations

from asyncio import Handle, TimerHandle
from time import monotonic

from . import channel, source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Task
    from types import FrameType
    from typing import Any

    from .plan import Call, Plan


class Cause:
    """An outside event: a timer with its time on the schedule's clock, or something from a stream that keeps its order."""

    def __init__(self, what: str, due: float | None = None, stream: object = None) -> None:
        self.what = what
        self.due = due
        self.stream = stream

    def precedes(self, later: Cause) -> bool:
        if self.due is not None and later.due is not None:
            return self.due <= later.due
        return self.stream is not None and self.stream == later.stream


class Event:
    def __init__(self, call: Call, handle: Handle, cause: Cause | None) -> None:
        self.call = call
        self.handle = handle
        self.cause = cause

    def precedes(self, later: Event) -> bool:
        return bool(self.cause and later.cause and self.cause.precedes(later.cause))


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.calls: dict[Task[Any], Call] = {}
        self.parents: dict[Task[Any], Task[Any]] = {}
        # The timers that own code has set, by the id of their handles, which compare equal by their times.
        self.timers: dict[int, Event] = {}
        self.queue: list[Event] = []
        self.parked: list[Call] = []
        # Seconds that timers have let pass. Work takes no time on this clock.
        self.clock = 0.0
        self.since: dict[Call, float] = {}
        self.expiry = float("inf")
        self.swapped = False
        # Whose turn it is after the release, and when it last took a step.
        self.running: Call | None = None
        self.stirred = 0.0
        self.told = ""

    def adopt(self, task: Task[Any], call: Call, parent: Task[Any] | None) -> None:
        self.calls[task] = call
        if parent in self.calls:
            self.parents[task] = parent
        self.since.setdefault(call, self.clock)
        call.note("began")

    def awaits(self, task: Task[Any]) -> list[FrameType]:
        """The frames of own code that wait for this task, the outermost first."""
        parent = self.parents.get(task)
        frames = source.suspended(task.get_coro())
        own = [frame for frame in frames if source.is_own(frame.f_code.co_filename)]
        if parent:
            return self.awaits(parent) + own
        # Own code at the root of a call takes requests off the wire, and awaits every tool alike.
        return own[1:] if len(own) > 1 and own[0] is frames[0] else own

    def live(self, call: Call) -> list[Task[Any]]:
        return [task for task, owner in self.calls.items() if owner is call and not task.done()]

    def wakes(self, task: Task[Any], handle: Handle, cause: Cause | None) -> bool:
        """Whether the task may take its step now. If not, it is queued."""
        call = self.calls[task]
        awaits = self.awaits(task)
        if awaits and cause:
            at = source.at(awaits[-1])
            point = call.point("await", at)
            held = call.is_held_at(point)
            chain = [source.awaiting(frame) for frame in awaits] if held else []
            call.report(kind="wait", path=cause.what, point=point, held=held, awaits=chain, **at)
            if held:
                self.parked, self.expiry = [call], monotonic() + self.plan.seconds
        elif awaits:
            call.note("tick", **source.at(awaits[-1]))
        return self.passes(Event(call, handle, cause))

    def passes(self, event: Event) -> bool:
        if event.call in self.parked or any(other.call is event.call or other.precedes(event) for other in self.queue):
            self.queue.append(event)
            return False
        self.advance(event)
        return True

    def advance(self, event: Event) -> None:
        if event.call is self.running:
            self.stirred = monotonic()
        # A timer has let its time pass once the task that it woke runs.
        if event.cause and event.cause.due is not None and not isinstance(event.handle, TimerHandle):
            self.clock = max(self.clock, event.cause.due)

    def take(self, at_rest: bool) -> Event | None:
        """The oldest event of a call that is not parked, or else what has to come before that."""
        self.plan.released |= monotonic() > self.expiry
        if self.plan.released and self.parked and not self.swapped:
            self.swapped = True
            self.since = dict.fromkeys(self.since, self.clock)
            self.give_turn(self.plan.calls[0])
        elif self.running and (at_rest or monotonic() > self.expiry):
            self.pass_turn(self.running)
        chosen = None
        earlier = next((event for event in self.queue if event.call not in self.parked), None)
        while earlier and (at_rest or self.plan.released):
            chosen = earlier
            earlier = next((event for event in self.queue[: self.queue.index(chosen)] if event.precedes(chosen)), None)
        if chosen:
            self.queue.remove(chosen)
            self.advance(chosen)
        return chosen

    def give_turn(self, call: Call) -> None:
        self.running, self.stirred = call, monotonic()
        self.parked = [other for other in self.plan.calls if other is not call]

    def pass_turn(self, call: Call) -> None:
        """A long wait may be for a parked call, through a database or an event, so all then run freely."""
        activity = "busy" if any(event.call is call for event in self.queue) else self.activity(call)
        if monotonic() > self.expiry or (activity == "waiting" and monotonic() > self.stirred + call.horizon):
            self.running, self.parked = None, []
        elif activity == "idle" and self.queue:
            self.give_turn(self.queue[0].call)

    def holds_rivals_back(self) -> bool:
        return self.swapped and any(event.call in self.parked for event in self.queue)

    def pending_timers(self, call: Call) -> list[float]:
        own = (event for event in self.timers.values() if event.call is call and not event.handle.cancelled())
        return [event.cause.due for event in own if event.cause and event.cause.due is not None]

    def activity(self, call: Call) -> str:
        """As in Hook.java, for a loop that has nothing to run."""
        if call not in self.since:
            return "expecting"
        if any(due - self.since[call] <= call.horizon for due in self.pending_timers(call)):
            return "busy"
        live = self.live(call)
        waits = [source.suspended(task.get_coro()) for task in live if self.awaits(task)]
        locked = any(frame.f_code.co_name == "acquire" for frames in waits for frame in frames if is_lock(frame))
        return "idle" if locked or not live else "waiting"

    def tell(self) -> None:
        """Tells mcprace what the latest call is doing, or after the release all of them."""
        if not self.since or self.plan.holds_thread:
            return
        watched = list(self.since) if self.plan.released else self.plan.calls[-1:]
        activity = min(map(self.activity, watched), key=["busy", "waiting", "idle", "expecting"].index)
        if self.told != f"{self.plan.turn} {activity}":
            self.told = f"{self.plan.turn} {activity}"
            if self.plan.released and not self.swapped:
                self.note_pending()
            channel.send(turn=self.plan.turn, activity=activity)

    def note_pending(self) -> None:
        """What a task does after the plan is out of sight."""
        for call in self.since:
            if self.pending_timers(call) or any(self.awaits(task) for task in self.live(call)):
                call.note("ungated", "a task that outlasts the call")


def is_lock(frame: FrameType) -> bool:
    """Of this process. A lock in a database or a file is polled for, and a pool may still be connecting."""
    return str(frame.f_globals.get("__name__")).startswith(("asyncio.locks", "anyio."))
