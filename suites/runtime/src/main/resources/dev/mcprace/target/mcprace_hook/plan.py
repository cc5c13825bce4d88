"""What mcprace has asked for: the calls to trace, and the point at which to hold the first."""

from __future__ import annotations

import os
import threading
from contextvars import ContextVar

# By name, since gevent replaces it later, and its sleep would let in a call that could not run.
from time import monotonic, sleep

from . import channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_ENTRIES = 2000


class Call:
    def __init__(self, plan: Plan, label: str, horizon: float) -> None:
        self.plan = plan
        self.label = label
        # For how many seconds in all its timers are waited for.
        self.horizon = horizon
        self.occurrences: dict[str, int] = {}

    def count(self, what: str) -> int:
        with channel.lock:
            self.occurrences[what] = self.occurrences.get(what, 0) + 1
            return self.occurrences[what]

    def point(self, operation: str, at: dict[str, Any]) -> str:
        """Names one occurrence of an operation."""
        place = f"{operation} {os.path.basename(at['file'])}:{at['line']}"
        return f"{place} {self.count(place)}"

    def is_first(self) -> bool:
        return self is self.plan.calls[0]

    def is_held_at(self, point: str) -> bool:
        return bool(point) and point == self.plan.point and self.is_first() and not self.plan.released

    def report(self, **entry: object) -> None:
        self.plan.entries += 1
        if self.plan is active and (self.plan.entries <= MOST_ENTRIES or entry.get("held")):
            channel.send(call=self.label, plan=self.plan.number, **entry)
        elif self.plan.entries == MOST_ENTRIES + 1:
            channel.send(call=self.label, plan=self.plan.number, kind="ungated", path="more steps than are traced")

    def note(self, kind: str, path: str = "", **at: object) -> None:
        """Reports a fact about the call, once."""
        if self.count(f"{kind} {path}") == 1:
            self.report(kind=kind, path=path, **at)


class Plan:
    def __init__(self, order: dict[str, Any]) -> None:
        # The turn of its order. An entry may be on its way when the next plan begins, and is told from that one's by this.
        self.number: int = order["turn"]
        self.point: str = order["point"]
        # As in Step.Hold.COMPARING.
        self.compares = self.point == "comparisons"
        self.truncated: bool = order["truncated"]
        self.seconds: float = order["millis"] / 1000
        self.calls: list[Call] = []
        self.turn = 0
        self.entries = 0
        self.released = False
        # A thread that is held may have a lock, on which the loop could block without telling.
        self.holds_thread = False

    def hold_thread(self, with_locks: bool = True) -> None:
        if with_locks:
            self.holds_thread = True
            channel.send(turn=self.turn, activity="unseen")
        end = monotonic() + self.seconds
        while monotonic() < end and poll() is self and not self.released:
            sleep(0.001)


active: Plan | None = None
# Tasks inherit it, and so does the work that they hand to threads.
context: ContextVar[Call | None] = ContextVar("mcprace", default=None)
local = threading.local()
# They hear of each order.
listeners: list[Callable[[], None]] = []


def poll() -> Plan | None:
    """Carries out the orders that have come, and gives the plan."""
    global active
    with channel.lock:
        orders = channel.orders()
        for order in orders:
            if order["do"] in ("begin", "end"):
                active = Plan(order) if order["do"] == "begin" else None
            if active:
                active.turn = order["turn"]
                active.released |= order["do"] == "release"
                if order["do"] == "admit":
                    active.calls.append(Call(active, order["call"], order["horizon"] / 1000))
    for listener in listeners if orders else ():
        listener()
    return active


def current() -> Call | None:
    """The call that the running code works for. What no call has started works for the latest."""
    plan = active
    if not plan or not plan.calls:
        return None
    known = (context.get(), getattr(local, "call", None))
    return next((call for call in known if call and call.plan is plan), plan.calls[-1])


def connect() -> None:
    """It may be called again, as after a fork, and then ends any plan."""
    global active
    active = None
    channel.connect()
