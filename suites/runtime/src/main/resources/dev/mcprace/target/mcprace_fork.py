"""Makes a Python server a fork server. sitecustomize.py loads it where mcprace listens on the socket `reset`.

The process stops before its first event loop, with its modules loaded and nothing served, and each new server is a fork
of it. If by then it has something that a fork would lose, it names the last import before that, at which the next process
stops. Origin.java has the protocol. See docs/reference/resets.md.
"""

from __future__ import annotations

import asyncio
import contextlib
import fcntl
import functools
import gc
import importlib
import inspect
import json
import os
import select
import signal
import socket
import sys
import threading
import time
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
SOCKET = os.path.join(HERE, "reset")
LATE_IMPORTS = os.path.join(HERE, "late-imports")
FORK_POINT = os.path.join(HERE, "fork-point")
STATELESS_DEVICES = ("/dev/null", "/dev/random", "/dev/urandom")
# How soon the exit of a fork is noticed. A signal handler of ours would be inherited.
POLL_SECONDS = 0.01
# A look for hazards at each of thousands of imports would slow the start down.
LOOKING_SECONDS = 0.02


def descriptors() -> dict[int, str]:
    found = {}
    for name in os.listdir("/proc/self/fd"):
        with contextlib.suppress(FileNotFoundError):  # The listing's own is closed by now.
            found[int(name)] = os.readlink(f"/proc/self/fd/{name}")
    return found


def is_log(number: int, name: str) -> bool:
    """A file that is only appended to has no position that matters, so each fork can open it anew."""
    flags = fcntl.fcntl(number, fcntl.F_GETFL)
    return os.path.isfile(name) and flags & (os.O_ACCMODE | os.O_APPEND) == os.O_WRONLY | os.O_APPEND


def has_child() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def is_loading(module: object) -> bool:
    return bool(getattr(inspect.getattr_static(module, "__spec__", None), "_initializing", False))


class ForkServer:
    def __init__(self, is_own: Callable[[str], bool], fork_point: str) -> None:
        self.is_own = is_own
        self.fork_point = fork_point
        # What the other hooks have started is theirs to renew in a fork.
        self.our_descriptors = descriptors()
        self.our_threads = set(os.listdir("/proc/self/task"))
        self.reached = False
        # With the processor time up to it.
        self.last_safe_import = ("", 0.0)
        self.next_look = 0.0

    def before_import(self, name: str) -> None:
        if name == self.fork_point:
            self.reach()
        elif not self.fork_point and time.monotonic() > self.next_look:
            with contextlib.suppress(OSError):  # Another thread has closed a file meanwhile.
                self.last_safe_import = self.last_safe_import if self.hazard() else (name, time.process_time())
            self.next_look = time.monotonic() + LOOKING_SECONDS

    def hazard(self) -> str:
        """What a fork would lose, or would share with the other forks."""
        if set(os.listdir("/proc/self/task")) - self.our_threads:
            return "a thread"
        if has_child():
            return "a child process"
        if any(signal.getitimer(timer)[0] for timer in (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)):
            return "an alarm"
        for number, name in descriptors().items() - self.our_descriptors.items():
            if number <= 2 or not (name in STATELESS_DEVICES or is_log(number, name)):
                return f"{name} open"
        with open("/proc/self/maps", "rb") as maps:
            return "shared memory" if any(b" rw-s " in line for line in maps) else ""

    def reach(self) -> None:
        """Returns in each fork, and in a process that is not to be forked."""
        if self.reached or threading.current_thread() is not threading.main_thread():
            return
        self.reached = True
        hazard = self.hazard()
        self.control = socket.socket(socket.AF_UNIX)
        self.control.settimeout(None)
        try:
            self.control.connect(SOCKET)
        except ConnectionRefusedError:
            os._exit(1)  # mcprace was killed.
        except OSError:
            # It has chosen another process, whose child this one is.
            self.control.close()
            return
        try:
            self.our_descriptors[self.control.fileno()] = descriptors()[self.control.fileno()]
            name, seconds = self.last_safe_import
            # A fork that repeats most of the start gains nothing.
            before = name if 2 * seconds > time.process_time() else ""
            self.say("unsafe" if hazard else "ready", why=hazard, before=before, runtime="python", pid=os.getpid())
            self.serve()
        except BaseException:  # noqa: BLE001 (the server's own code must not go on in this process)
            os._exit(1)

    def say(self, event: str, **details: object) -> None:
        self.control.sendall(json.dumps({"event": event, **details}).encode() + b"\n")

    def await_order(self) -> None:
        """The orders come in a fixed sequence. Their end means that mcprace is gone."""
        while (byte := self.control.recv(1)) != b"\n":
            if not byte:
                raise EOFError

    def serve(self) -> None:
        cwd, forks = os.getcwd(), 0
        opened = descriptors().items() - self.our_descriptors.items()
        logs = {number: name for number, name in opened if is_log(number, name)}
        while True:
            self.await_order()  # start
            if forks == 1:
                self.preload(logs)
            (stdin, to_stdin), (from_stdout, stdout), (from_stderr, stderr) = pipes = os.pipe(), os.pipe(), os.pipe()
            self.say("pipes", stdin=to_stdin, stdout=from_stdout, stderr=from_stderr)
            self.await_order()  # fork
            # A collection in the fork would touch, and so copy, every page.
            gc.freeze()
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)  # About the threads of our own hooks.
                pid = os.fork()
            if pid == 0:
                for number, end in enumerate((stdin, stdout, stderr)):
                    os.dup2(end, number)
            for pipe in pipes:
                for end in pipe:
                    os.close(end)
            if pid == 0:
                self.become_server(cwd, logs, first=forks == 0)
                return
            forks += 1
            self.supervise(pid)

    def become_server(self, cwd: str, logs: dict[int, str], *, first: bool) -> None:
        self.control.close()
        # The state folder has been filled anew, so these may be other files of the same names.
        os.chdir(cwd)
        for number, name in logs.items():
            opened = os.open(name, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            os.dup2(opened, number, inheritable=os.get_inheritable(number))
            os.close(opened)
        if first:
            self.note_imports()

    def supervise(self, pid: int) -> None:
        status = None
        try:
            self.say("started", pid=pid)
            while status is None and not select.select([self.control], [], [], POLL_SECONDS)[0]:
                ended, how = os.waitpid(pid, os.WNOHANG)
                status = how if ended else None
        finally:
            if status is None:
                os.kill(pid, signal.SIGKILL)
                status = os.waitpid(pid, 0)[1]
        self.say("exited", code=128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))
        self.await_order()  # end
        self.say("ended")

    def note_imports(self) -> None:
        """Lists the libraries that the first fork loads, for as long as they would load the same way before the fork."""
        surroundings = (dict(os.environ), list(sys.path))
        # After an early fork, a library that is new or half loaded may be what starts the thread.
        loaded = {name: module for name, module in list(sys.modules.items()) if not is_loading(module)}
        unfinished = {name.partition(".")[0] for name in sys.modules.keys() - loaded.keys()}
        known = {name: loaded[name] for name in loaded.keys() - unfinished} if self.fork_point else sys.modules

        def audit(event: str, args: tuple[Any, ...]) -> None:
            if event == "import" and surroundings == (dict(os.environ), sys.path):
                package = getattr(known.get(args[0].partition(".")[0]), "__file__", None)
                if package and not self.is_own(package):
                    with contextlib.suppress(OSError), open(LATE_IMPORTS, "a", encoding="utf-8") as names:
                        print(args[0], file=names)

        sys.addaudithook(audit)

    def preload(self, logs: dict[int, str]) -> None:
        """Some SDKs load most of themselves only once their loop runs, which every fork would pay for."""
        with contextlib.suppress(FileNotFoundError), open(LATE_IMPORTS, encoding="utf-8") as names:
            for name in names.read().split():
                with contextlib.suppress(Exception):  # The fork will meet the same error, where it is expected.
                    importlib.import_module(name)
        self.our_descriptors.update((number, name) for number, name in descriptors().items() if number in logs)
        if hazard := self.hazard():
            self.say("unsafe", why=hazard)
            raise EOFError


def install(is_own: Callable[[str], bool]) -> None:
    """`asyncio.run` is among the fork points for the sake of loops that are not asyncio's own."""
    # The threads of OpenBLAS, which numpy starts as it is imported, only make it faster.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with open(FORK_POINT, encoding="utf-8") as file:
        server = ForkServer(is_own, file.read())

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "import" and not server.reached:
            server.before_import(args[0])

    def forking(real: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real)
        def fork_first(*args: Any, **options: Any) -> Any:
            server.reach()
            return real(*args, **options)

        return fork_first

    sys.addaudithook(audit)
    asyncio.run = forking(asyncio.run)
    asyncio.BaseEventLoop.__init__ = forking(asyncio.BaseEventLoop.__init__)  # type: ignore[method-assign]
