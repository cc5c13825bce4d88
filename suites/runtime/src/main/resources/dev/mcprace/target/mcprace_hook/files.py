"""Traces each access to the state folder, and holds a thread before a write."""

from __future__ import annotations

import os
import sys

from . import plan, source, threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_FRAMES = 5
PATH_ARGUMENT = {"open": 0, "os.rename": 1, "os.remove": 0, "os.truncate": 0, "os.listdir": 0, "os.scandir": 0}


def accessed(event: str, args: tuple[Any, ...]) -> None:
    name, state = args[PATH_ARGUMENT[event]], os.environ["MCPRACE_HOOK_STATE"]
    file = "" if name is None or isinstance(name, int) else os.path.abspath(os.fsdecode(name))
    call = plan.current() if (file + os.sep).startswith(state + os.sep) and plan.poll() else None
    if not call:
        return
    if call.plan.compares and not os.path.exists(file):
        call.report(kind="wanted_file", path=os.path.basename(file), point=file, blocking=True)
    flags = args[2] if event == "open" else 0
    writes = bool(flags & (os.O_WRONLY | os.O_RDWR)) if event == "open" else event not in ("os.listdir", "os.scandir")
    own = [source.within(frame) for frame in source.own_callers()] + getattr(plan.local, "submitters", [])
    libraries = (source.at(frame) for frame in source.frames(sys._getframe()) if source.package(frame.f_code.co_filename))
    at = source.place(own[0]["file"], own[0]["line"]) if own else next(libraries, {"file": "", "line": 0})
    point = call.point(event, at) if writes else ""
    held = call.is_held_at(point)
    truncates = bool(flags & os.O_TRUNC) and not flags & os.O_EXCL
    if held and truncates and call.plan.truncated:
        # The first half of what the call would do, which cannot be seen from here otherwise.
        os.close(os.open(file, flags, 0o600))
    kind, path = "write" if writes else "read", os.path.relpath(file, state)
    blocking, stack = not threads.on_worker(), own[:MOST_FRAMES]
    call.report(kind=kind, path=path, point=point, truncates=truncates, held=held, blocking=blocking, stack=stack, **at)
    if held:
        call.plan.hold_thread()


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event in PATH_ARGUMENT and not getattr(plan.local, "inside", False):
        plan.local.inside = True
        try:
            accessed(event, args)
        except (KeyError, OSError, TypeError, ValueError):
            pass
        finally:
            plan.local.inside = False


def install() -> None:
    if os.environ.get("MCPRACE_HOOK_STATE"):
        sys.addaudithook(audit)
